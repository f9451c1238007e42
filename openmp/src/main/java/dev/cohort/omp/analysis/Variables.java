package dev.cohort.omp.analysis;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Where a file's variables are declared and used. */
public final class Variables {
  /** Matches the literals and the names in a clause's expression. Group 1 may be a variable. */
  public static final Pattern NAMES =
      Pattern.compile(
          "\"(?:\\\\.|[^\"])*\"|'(?:\\\\.|[^'])*'|(?:\\.|::)\\s*[\\w$]+"
              + "|(\\p{javaJavaIdentifierPart}++)(?!\\s*\\()");

  private final Source source;
  private final Map<VariableElement, VariableTree> locals = new LinkedHashMap<>();
  private final List<Use> uses = new ArrayList<>();

  Variables(Source source) {
    this.source = source;
    for (VariableTree declaration : source.all(VariableTree.class)) {
      VariableElement variable = source.variable(declaration);
      if (variable != null && !variable.getKind().isField()) {
        locals.put(variable, declaration);
      }
    }
    for (ExpressionTree tree : source.all(ExpressionTree.class)) {
      VariableElement variable = isName(tree) ? source.variable(tree) : null;
      if (variable != null && isOwn(tree, variable)) {
        uses.add(new Use(variable, source.start(tree), tree, accessOf(source, tree)));
      }
    }
    uses.sort(Comparator.comparingInt(Use::position));
  }

  /** Returns what is done to the variable or element that an expression names. */
  public static Access accessOf(Source source, ExpressionTree tree) {
    return switch (source.parent(tree)) {
      case AssignmentTree assignment when Source.bare(assignment.getVariable()) == tree -> {
        String name = tree.toString();
        boolean reads =
            source.within(assignment.getExpression(), ExpressionTree.class).stream()
                .anyMatch(part -> part.getKind() == tree.getKind() && part.toString().equals(name));
        yield reads ? Access.UPDATE : Access.ASSIGN;
      }
      case CompoundAssignmentTree update when Source.bare(update.getVariable()) == tree ->
          Access.UPDATE;
      case UnaryTree unary when unary.getKind().name().endsWith("CREMENT") -> Access.UPDATE;
      default -> Access.READ;
    };
  }

  /** Returns all uses in the code, in order. */
  public List<Use> uses() {
    return uses;
  }

  /** Returns the variable that a name means at a position. */
  public @Nullable VariableElement find(String name, int position) {
    VariableElement found = null;
    for (Map.Entry<VariableElement, VariableTree> local : locals.entrySet()) {
      VariableTree declaration = local.getValue();
      if (declaration.getName().contentEquals(name)
          && source.start(declaration) < position
          && isInScope(local.getKey(), declaration, position)) {
        found = local.getKey();
      }
    }
    for (Tree outer : source.around(position)) {
      if (outer instanceof ClassTree type) {
        if (found != null
            && (!source.isWritten(type) || source.contains(type, declaredAt(found)))) {
          return found;
        }
        for (Element member : source.members(type)) {
          if (member instanceof VariableElement field
              && field.getSimpleName().contentEquals(name)
              && source.members(type).stream().noneMatch(other -> hides(other, field, type))) {
            return field;
          }
        }
      }
    }
    return found;
  }

  /** Returns the offset of a local's declaration, or -1 for a field. */
  public int declaredAt(VariableElement variable) {
    VariableTree declaration = locals.get(variable);
    return declaration == null ? -1 : source.start(declaration);
  }

  /** Returns a local's declaration. */
  public VariableTree declaration(VariableElement local) {
    return Objects.requireNonNull(locals.get(local));
  }

  boolean isDeclaredIn(Construct construct, VariableElement variable) {
    return declaredAt(variable) > construct.start();
  }

  /** Tells whether a construct declares a variable of a name. */
  boolean declares(Construct construct, String name) {
    return locals.values().stream()
        .anyMatch(
            each ->
                each.getName().contentEquals(name)
                    && source.contains(construct.statement(), source.start(each)));
  }

  /** Tells whether a variable is a local that is declared without a value. */
  boolean isBlank(VariableElement variable) {
    return variable.getKind() == ElementKind.LOCAL_VARIABLE
        && declaration(variable).getInitializer() == null
        && !(source.parent(declaration(variable)) instanceof EnhancedForLoopTree loop
            && loop.getVariable() == declaration(variable));
  }

  /** Tells whether a local must stay effectively final. */
  boolean isPinned(VariableElement local) {
    Tree frame = Constructs.frameOf(source.around(declaration(local)));
    return local.getModifiers().contains(Modifier.FINAL)
        || uses.stream()
            .filter(use -> use.variable().equals(local))
            .anyMatch(
                use ->
                    source.parent(use.tree()) instanceof TryTree
                        || Constructs.frameOf(source.around(use.tree())) != frame);
  }

  /** Tells whether the next use behind a position needs the variable's value. */
  boolean isReadAfter(VariableElement variable, int position) {
    return uses.stream()
        .filter(use -> use.variable().equals(variable) && use.position() >= position)
        .findFirst()
        .map(use -> use.access() != Access.ASSIGN)
        .orElse(false);
  }

  /** Tells whether anything may read the value that a construct's loop leaves in its counter. */
  boolean mayReadCounter(VariableElement counter, Construct construct) {
    return counter.getKind().isField()
        || uses.stream()
            .filter(use -> use.variable().equals(counter) && use.access() != Access.ASSIGN)
            .anyMatch(use -> !isInLoopOver(use, construct));
  }

  /** Tells whether a use sees only values from a loop that starts its variable anew. */
  private boolean isInLoopOver(Use use, Construct construct) {
    return source.contains(construct.statement(), use.position())
        || source.around(use.tree()).stream()
            .anyMatch(
                outer ->
                    outer instanceof ForLoopTree loop
                        && !source.contains(loop, construct.start())
                        && loop.getInitializer().stream()
                            .anyMatch(start -> onlyAssigns(start, use.variable())));
  }

  private boolean onlyAssigns(Tree statement, VariableElement variable) {
    return uses.stream()
        .filter(
            use -> use.variable().equals(variable) && source.contains(statement, use.position()))
        .map(Use::access)
        .toList()
        .equals(List.of(Access.ASSIGN));
  }

  private boolean hides(Element other, VariableElement field, ClassTree type) {
    return other != field
        && other.getKind().isField()
        && other.getSimpleName().equals(field.getSimpleName())
        && Objects.equals(other.getEnclosingElement(), source.element(type));
  }

  private boolean isInScope(VariableElement local, VariableTree declaration, int position) {
    Tree scope = source.parent(declaration);
    if (local.getKind() == ElementKind.BINDING_VARIABLE) {
      // A pattern's scope follows the flow, so its uses tell it.
      scope =
          source.around(declaration).stream()
              .filter(tree -> tree instanceof BlockTree || tree instanceof CaseTree)
              .findFirst()
              .orElse(scope);
      if (uses.stream().noneMatch(use -> use.variable().equals(local) && use.position() > position)
          && !(scope instanceof CaseTree)
          && source.around(declaration).stream()
              .takeWhile(tree -> !(tree instanceof BlockTree))
              .noneMatch(tree -> source.contains(tree, position))) {
        return false;
      }
    } else if (scope instanceof CaseTree) {
      scope = source.parent(scope);
    }
    return source.contains(scope, position);
  }

  /** Tells whether an expression is a name, which may be a variable's. */
  public static boolean isName(ExpressionTree tree) {
    return tree instanceof IdentifierTree || tree instanceof MemberSelectTree;
  }

  /** Tells a variable from another object's field, and from the names that only look like one. */
  public static boolean isOwn(ExpressionTree tree, VariableElement variable) {
    return !variable.getSimpleName().toString().matches("this|super|class")
        && (!(tree instanceof MemberSelectTree select)
            || variable.getModifiers().contains(Modifier.STATIC)
            || select.getExpression().toString().equals("this"));
  }
}
