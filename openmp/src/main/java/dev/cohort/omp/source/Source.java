package dev.cohort.omp.source;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** An attributed file, with its edits. */
public final class Source {
  private final JavacTask javac;
  private final Trees trees;
  private final CompilationUnitTree unit;
  private final String text;
  private final Edits edits;
  private final IdentityHashMap<Tree, TreePath> paths = new IdentityHashMap<>();
  private final List<Tree> all = new ArrayList<>();
  private final Set<String> imports = new TreeSet<>();
  private int names;

  Source(JavacTask javac, CompilationUnitTree unit) throws IOException {
    this.javac = javac;
    this.unit = unit;
    trees = Trees.instance(javac);
    text = unit.getSourceFile().getCharContent(true).toString();
    edits = new Edits(text);
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree != null && paths.putIfAbsent(tree, new TreePath(getCurrentPath(), tree)) == null) {
          all.add(tree);
          super.scan(tree, null);
        }
        return null;
      }
    }.scan(new TreePath(unit), null);
    all.removeIf(tree -> !isWritten(tree));
  }

  /** Returns its path, as it was given to the compiler. */
  public Path path() {
    return Path.of(unit.getSourceFile().getName());
  }

  /** Returns its original text. */
  public String text() {
    return text;
  }

  /** Returns a tree's original text. */
  public String text(Tree tree) {
    return text.substring(start(tree), end(tree));
  }

  /** Returns its edits so far. */
  public Edits edits() {
    return edits;
  }

  /** Returns a tree's text with the edits so far. */
  public String edited(Tree tree) {
    return edits.render(start(tree), end(tree));
  }

  /** Returns its whole text with the edits and imports. */
  public String edited() {
    String added = String.join("", imports);
    int at = unit.getPackage() == null ? 0 : end(unit.getPackage());
    return text.substring(0, at) + added + edits.render(at, text.length());
  }

  /** Puts text around a tree. */
  public void wrap(Tree tree, String before, String after) {
    edits.wrap(start(tree), end(tree), before, after);
  }

  /** Imports a class. A qualified name would not do: a variable can hide its first part. */
  public void imports(Class<?> type) {
    imports.add("import " + type.getName() + "; ");
  }

  /** Returns a name that nothing else has, and that begins with a telling word. */
  public String fresh(CharSequence word) {
    String name = word + "$" + ++names;
    return text.contains(name) ? fresh(word) : name;
  }

  /** Returns the trees of a type that the user wrote, outer ones first. */
  public <T extends Tree> List<T> all(Class<T> type) {
    return all.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Returns the trees of a type in another tree, which may be one of them. */
  public <T extends Tree> List<T> within(Tree outer, Class<T> type) {
    return all(type).stream().filter(tree -> contains(outer, start(tree))).toList();
  }

  /** Returns the trees around a tree, inner ones first. */
  public List<Tree> around(Tree tree) {
    List<Tree> outer = new ArrayList<>();
    pathOf(tree).getParentPath().forEach(outer::add);
    return outer;
  }

  /** Returns the trees around a position between tokens, inner ones first. */
  public List<Tree> around(int position) {
    List<Tree> outer = new ArrayList<>(List.of(unit));
    for (Tree tree : unit.getTypeDecls()) {
      if (tree instanceof ClassTree && !isWritten(tree)) {
        outer.add(tree); // A compact source file's class has no braces.
      }
    }
    all.stream().filter(tree -> contains(tree, position)).forEach(outer::add);
    Collections.reverse(outer);
    return outer;
  }

  /** Returns the tree right around a tree, other than parentheses. */
  public Tree parent(Tree tree) {
    Tree parent = pathOf(tree).getParentPath().getLeaf();
    return parent instanceof ParenthesizedTree ? parent(parent) : parent;
  }

  /** Returns an expression without the parentheses around it. */
  public static ExpressionTree bare(ExpressionTree tree) {
    return tree instanceof ParenthesizedTree inner ? bare(inner.getExpression()) : tree;
  }

  /** Returns the offset of a tree's first character. */
  public int start(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  /** Returns the offset behind a tree. */
  public int end(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  /** Tells whether a position is in a tree. */
  public boolean contains(Tree tree, int position) {
    return start(tree) <= position && position < end(tree);
  }

  /** Tells whether the user wrote a tree, and not the compiler. */
  public boolean isWritten(Tree tree) {
    return start(tree) >= 0 && end(tree) > start(tree);
  }

  /** Returns the line of a position. */
  public int line(int position) {
    return (int) unit.getLineMap().getLineNumber(position);
  }

  /** Returns what a tree declares or names. */
  public @Nullable Element element(Tree tree) {
    return trees.getElement(pathOf(tree));
  }

  /** Returns the variable that a tree declares or names. */
  public @Nullable VariableElement variable(Tree tree) {
    return element(tree) instanceof VariableElement variable ? variable : null;
  }

  /** Returns the kind of an expression's type. */
  public TypeKind kindOf(Tree tree) {
    TypeMirror type = trees.getTypeMirror(pathOf(tree));
    return type == null ? TypeKind.ERROR : type.getKind();
  }

  /** Tells whether an expression's type is a class or extends it. */
  public boolean isA(Tree tree, Class<?> type) {
    TypeMirror actual = trees.getTypeMirror(pathOf(tree));
    return actual != null && isA(actual, type);
  }

  /** Tells whether a type is a class or extends it. */
  public boolean isA(TypeMirror actual, Class<?> type) {
    TypeElement wanted = javac.getElements().getTypeElement(type.getCanonicalName());
    return wanted != null
        && actual.getKind() != TypeKind.PACKAGE
        && actual.getKind() != TypeKind.EXECUTABLE
        && javac.getTypes().isSubtype(actual, javac.getTypes().erasure(wanted.asType()));
  }

  /** Tells whether an expression's value is an object other than a string or an array. */
  public boolean isObject(Tree tree) {
    TypeKind kind = kindOf(tree);
    return (kind == TypeKind.DECLARED || kind == TypeKind.TYPEVAR || kind == TypeKind.INTERSECTION)
        && !(element(tree) instanceof TypeElement)
        && !isA(tree, String.class);
  }

  /** Tells whether a tree names one of some methods of a class, or a method that overrides one. */
  public boolean namesMethodOf(Tree tree, Class<?> type, Set<String> methods) {
    return element(tree) instanceof ExecutableElement method
        && methods.contains(method.getSimpleName().toString())
        && method.getEnclosingElement() instanceof TypeElement owner
        && ElementFilter.methodsIn(
                javac.getElements().getTypeElement(type.getName()).getEnclosedElements())
            .stream()
            .anyMatch(
                each -> each.equals(method) || javac.getElements().overrides(method, each, owner));
  }

  /** Tells whether a field or method belongs to the object that is {@code this} at a position. */
  public boolean isOfThis(@Nullable Element member, int position) {
    return member != null
        && !member.getModifiers().contains(Modifier.STATIC)
        && around(position).stream()
            .filter(ClassTree.class::isInstance)
            .limit(1)
            .anyMatch(type -> members((ClassTree) type).contains(member));
  }

  /** Tells whether a variable is declared in one of the files that are translated together. */
  public boolean isInSources(VariableElement variable) {
    return trees.getTree(variable) != null;
  }

  /** Returns a position's file and line, for a message. */
  public String place(int position) {
    return path().getFileName() + ":" + line(position);
  }

  /** Returns the code for a string. */
  public String literal(String value) {
    return javac.getElements().getConstantExpression(value);
  }

  /** Returns a class's own and inherited members. */
  public List<? extends Element> members(ClassTree type) {
    return element(type) instanceof TypeElement element
        ? javac.getElements().getAllMembers(element)
        : List.of();
  }

  /** Returns a mistake as the compiler would print it. */
  public String describe(Mistake mistake) {
    int line = line(mistake.position());
    String shown = text.lines().skip(line - 1L).findFirst().orElse("");
    return "%s:%s: error: %s%n%s".formatted(path(), line, mistake.getMessage(), shown);
  }

  private TreePath pathOf(Tree tree) {
    return Objects.requireNonNull(paths.get(tree));
  }
}
