package dev.cohort.omp.emit;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Variables;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Turns threadprivate fields into thread locals, in all the files that use them. */
final class ThreadPrivates {
  /** Follows the field's name. */
  static final String ACCESS = ".get()" + Names.CELL;

  private ThreadPrivates() {}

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
