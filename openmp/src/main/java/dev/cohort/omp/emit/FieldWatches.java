package dev.cohort.omp.emit;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.Binding;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.analysis.FieldCopies;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.analysis.Variables;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Source;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/**
 * Has each use of a field that some clause copies ask first whether it misses that copy. Such a
 * field is marked, so that modules which are translated later do the same.
 */
final class FieldWatches {
  private final Source source;
  private final Analysis analysis;
  private final Set<VariableElement> copied;

  FieldWatches(Source source, Analysis analysis, Set<VariableElement> copied) {
    this.source = source;
    this.analysis = analysis;
    this.copied = copied;
  }

  /** Returns the resource that stands for a construct's copy while it runs. */
  static String announce(Source source, Construct construct, Binding binding) {
    return "var %s = OmpRuntime.copying(%s, %s, %s, %s)"
        .formatted(
            source.fresh("copy"),
            holder(source, binding.variable(), construct.start()),
            key(source, binding.variable()),
            binding.conflicts(),
            source.literal("the " + construct.kind() + " of " + source.place(construct.start())));
  }

  void editUses() {
    for (ExpressionTree name : source.all(ExpressionTree.class).reversed()) {
      VariableElement field = Variables.isName(name) ? source.variable(name) : null;
      if (field != null
          && (copied.contains(field) || FieldCopies.isMarked(field))
          && !(source.parent(name) instanceof ImportTree)
          && !initialises(name, field)) {
        edit(name, field);
      }
    }
  }

  void markDeclarations() {
    // The fields of one declaration share their start, and their annotations.
    Set<Integer> starts = new TreeSet<>();
    for (VariableTree field : source.all(VariableTree.class).reversed()) {
      if (copied.contains(source.variable(field)) && starts.add(source.start(field))) {
        source.edits().wrap(source.start(field), source.end(field), "@OmpRuntime.Copied ", "");
        source.imports(OmpRuntime.class);
      }
    }
  }

  private void edit(ExpressionTree name, VariableElement field) {
    int at = source.start(name);
    String rest =
        "%s, %s, %s"
            .formatted(
                key(source, field),
                FieldCopies.useBy(source, name),
                source.literal(source.place(at)));
    if (name instanceof MemberSelectTree select
        && !Variables.isOwn(name, field)
        && !select.getExpression().toString().matches("(.*\\.)?super")) {
      source.wrap(select.getExpression(), "OmpRuntime.using(", ", " + rest + ")");
    } else if (analysis.isCopyAt(field, at)) {
      return;
    } else {
      String check = "OmpRuntime.using((Object) %s, %s)".formatted(holder(source, field, at), rest);
      Tree whole = Variables.accessOf(source, name) == Access.READ ? name : source.parent(name);
      boolean isStatement =
          source.parent(whole) instanceof ExpressionStatementTree
              || (whole != name && source.parent(whole) instanceof LambdaExpressionTree);
      // Only a switch keeps any type as it is, and only a call may be a statement.
      if (isStatement) {
        source.wrap(whole, "OmpRuntime.then(" + check + ", ", ")");
      } else {
        source.wrap(whole, "(switch (OmpRuntime.then(" + check + ", 0)) { default -> ", "; })");
      }
    }
    source.imports(OmpRuntime.class);
  }

  /** Such an assignment must keep its form, and its object can have no copy yet. */
  private boolean initialises(ExpressionTree name, VariableElement field) {
    return Variables.accessOf(source, name) == Access.ASSIGN
        && (field.getModifiers().contains(Modifier.FINAL)
            || (!field.getModifiers().contains(Modifier.STATIC)
                && Variables.isOwn(name, field)
                && source.around(name).stream()
                    .anyMatch(
                        outer ->
                            outer instanceof MethodTree method
                                && method.getName().contentEquals("<init>"))));
  }

  /** An outer object may have no name. */
  private static String holder(Source source, VariableElement field, int position) {
    return source.isOfThis(field, position) ? "this" : "null";
  }

  private static String key(Source source, VariableElement field) {
    return source.literal(field.getEnclosingElement() + "." + field.getSimpleName());
  }
}
