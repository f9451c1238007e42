package dev.cohort.omp.emit;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Variables;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Turns threadprivate fields into thread locals, in all the files that use them. */
public final class ThreadPrivates {
  /** Follows the field's name. */
  static final String ACCESS = ".get()" + Names.CELL;

  private ThreadPrivates() {}

  /** Returns the fields that a file's directives make threadprivate. */
  public static Set<VariableElement> declaredIn(Source source, List<Directive> directives) {
    Set<VariableElement> fields = new HashSet<>();
    for (Directive directive : directives) {
      if (directive.kind() == Kind.THREADPRIVATE) {
        directive.names().forEach(name -> fields.add(field(source, directive, name)));
      }
    }
    return fields;
  }

  /** Returns the threadprivate fields of compiled classes that a file uses. */
  public static Set<VariableElement> compiled(Source source) {
    Set<VariableElement> fields = new HashSet<>();
    for (ExpressionTree tree : source.all(ExpressionTree.class)) {
      if (Variables.isName(tree)
          && source.element(tree) instanceof VariableElement field
          && field.getKind().isField()
          && source.isA(field.asType(), OmpRuntime.PerThread.class)
          && !source.text().contains("OmpRuntime")) {
        fields.add(field);
      }
    }
    return fields;
  }

  private static VariableElement field(Source source, Directive directive, String name) {
    if (source.around(directive.start()).getFirst() instanceof ClassTree type) {
      for (Tree member : type.getMembers()) {
        if (member instanceof VariableTree field
            && field.getName().contentEquals(name)
            && (field.getInitializer() != null
                || !field.getModifiers().getFlags().contains(Modifier.FINAL))) {
          return Objects.requireNonNull(source.variable(field));
        }
      }
    }
    throw new Mistake(
        directive.start(),
        "omp threadprivate must stand beside the field %s, which needs an initialiser if it is final",
        name);
  }

  static void editUses(Source source, Set<VariableElement> fields) {
    for (ExpressionTree tree : source.all(ExpressionTree.class)) {
      if (Variables.isName(tree)
          && fields.contains(source.variable(tree))
          && !(source.parent(tree) instanceof ImportTree)) {
        source.wrap(tree, "", ACCESS);
      }
    }
  }

  /** The fields of one declaration share their start, and are declared anew one by one. */
  static void editDeclarations(Source source, Set<VariableElement> fields) {
    Map<Integer, List<VariableTree>> declarations = new TreeMap<>();
    for (VariableTree tree : source.all(VariableTree.class)) {
      declarations.computeIfAbsent(source.start(tree), _ -> new ArrayList<>()).add(tree);
    }
    declarations.forEach(
        (start, group) -> {
          if (group.stream().anyMatch(tree -> fields.contains(source.variable(tree)))) {
            StringBuilder code = new StringBuilder();
            group.forEach(tree -> code.append(declare(source, tree, fields)));
            source.edits().replace(start, source.end(group.getLast()), code.toString());
            source.imports(OmpRuntime.class);
          }
        });
  }

  private static String declare(Source source, VariableTree tree, Set<VariableElement> fields) {
    VariableElement field = Objects.requireNonNull(source.variable(tree));
    boolean own = fields.contains(field);
    StringBuilder code = new StringBuilder();
    for (Modifier modifier : tree.getModifiers().getFlags()) {
      if (!own || (modifier != Modifier.VOLATILE && modifier != Modifier.FINAL)) {
        code.append(modifier).append(' ');
      }
    }
    String value = tree.getInitializer() == null ? "" : source.edited(tree.getInitializer());
    if (!own) {
      return "%s%s %s%s; "
          .formatted(code, tree.getType(), tree.getName(), value.isEmpty() ? "" : " = " + value);
    }
    String first = source.fresh(tree.getName());
    return ("%1$sfinal OmpRuntime.PerThread<%2$s[]> %3$s = new OmpRuntime.PerThread<>(() -> {"
            + " %2$s %4$s = %5$s; return %6$s; }); ")
        .formatted(
            code,
            tree.getType(),
            tree.getName(),
            first,
            value.isEmpty() ? Code.zero(field) : value,
            Code.cell(field, first));
  }
}
