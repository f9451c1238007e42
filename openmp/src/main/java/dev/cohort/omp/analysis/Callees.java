package dev.cohort.omp.analysis;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.analysis.Binding.Role;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/**
 * Finds the methods of a file that use a field behind the back of a construct with a copy of it.
 */
final class Callees {
  private final Source source;
  private final Analysis analysis;

  Callees(Source source, Analysis analysis) {
    this.source = source;
    this.analysis = analysis;
  }

  /** Checks that a binding's copy and the field itself are not taken for one variable. */
  Optional<Mistake> check(Construct construct, Binding binding) {
    VariableElement field = binding.variable;
    if (!field.getKind().isField() || !binding.isPrivatised()) {
      return Optional.empty();
    }
    List<Use> uses =
        analysis.variables().uses().stream().filter(use -> use.variable().equals(field)).toList();
    boolean copyChanges =
        binding.role == Role.COUNTER
            || uses.stream().anyMatch(use -> construct.covers(use.position()) && changes(use));
    for (MethodTree callee : calledBy(construct, field.getModifiers().contains(Modifier.STATIC))) {
      for (Use use : uses) {
        if (source.contains(callee, use.position())
            && analysis.privatiser(field, analysis.constructAt(use.position())) == null
            && conflicts(binding, copyChanges, use)) {
          return Optional.of(
              new Mistake(
                  construct.start(),
                  "%s has its own copy of %2$s, but calls %3$s, which uses the field itself at"
                      + " line %4$d: %5$s",
                  construct.kind(),
                  field,
                  callee.getName(),
                  source.line(use.position()),
                  binding.role == Role.REDUCTION
                      ? "update it in the construct, or use atomic there"
                      : "pass it as an argument, or make it threadprivate"));
        }
      }
    }
    return Optional.empty();
  }

  private boolean conflicts(Binding binding, boolean copyChanges, Use use) {
    if (binding.role == Role.REDUCTION) {
      return changes(use) && !mayBeGuarded(use);
    }
    return copyChanges || (binding.clause.equals("private") && (changes(use) || binding.isArray()));
  }

  private boolean mayBeGuarded(Use use) {
    return analysis.constructAt(use.position()) != null
        || source.around(use.tree()).stream()
            .anyMatch(
                outer ->
                    outer instanceof SynchronizedTree
                        || (outer instanceof MethodTree method && locks(method)));
  }

  private boolean locks(MethodTree method) {
    return method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)
        || source.within(method, MethodInvocationTree.class).stream()
            .anyMatch(call -> Calls.locksTaken(source, call) > 0);
  }

  /** Tells whether a use writes its variable, or an element of it. */
  private boolean changes(Use use) {
    return FieldCopies.changes(source, (ExpressionTree) use.tree());
  }

  /** Follows calls within the file: all of them, or those that stay with {@code this}. */
  private List<MethodTree> calledBy(Construct construct, boolean onAnyObject) {
    List<MethodTree> found = new ArrayList<>();
    List<MethodTree> left = new ArrayList<>(source.all(MethodTree.class));
    for (int next = -1; next < found.size(); next++) {
      Tree caller = next < 0 ? construct.statement() : found.get(next);
      for (MethodInvocationTree call : source.within(caller, MethodInvocationTree.class)) {
        if ((next >= 0 || construct.covers(source.start(call))) && (onAnyObject || isOwn(call))) {
          Element method = source.element(call.getMethodSelect());
          left.stream()
              .filter(each -> Objects.equals(source.element(each), method))
              .forEach(found::add);
          left.removeAll(found);
        }
      }
    }
    return found;
  }

  private static boolean isOwn(MethodInvocationTree call) {
    return !(call.getMethodSelect() instanceof MemberSelectTree select)
        || select.getExpression().toString().matches("this|super");
  }
}
