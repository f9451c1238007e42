package dev.cohort.omp.analysis;

import static dev.cohort.omp.runtime.FieldCopy.CHANGES;
import static dev.cohort.omp.runtime.FieldCopy.MEASURES;
import static dev.cohort.omp.runtime.FieldCopy.READS;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.Omp;
import dev.cohort.omp.analysis.Binding.Role;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Source;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Tells which uses of a field would miss a clause's copy of it, as bits of {@code FieldCopy}. */
public final class FieldCopies {
  private FieldCopies() {}

  /**
   * Returns the uses that the code which a construct reaches must not make of a binding's field.
   */
  static int conflicts(Source source, Construct construct, Binding binding, List<Use> body) {
    VariableElement field = binding.variable;
    if (!field.getKind().isField()
        || !binding.isPrivatised()
        || (field.getModifiers().contains(Modifier.FINAL) && !binding.isArray())
        || !mayRunOtherCode(source, construct)) {
      return 0;
    }
    if (binding.role == Role.REDUCTION) {
      // Guarded updates of the field itself are part of the total.
      return READS;
    }
    if (binding.written || binding.role == Role.COUNTER) {
      return MEASURES | READS | CHANGES;
    }
    boolean changes =
        body.stream()
            .anyMatch(
                use ->
                    use.variable().equals(field)
                        && use.tree() instanceof ExpressionTree name
                        && kindOf(source, name) == CHANGES);
    return changes ? READS | CHANGES : CHANGES;
  }

  /** Returns the use that a field's name makes. To read it in code that changes it is a change. */
  public static int useBy(Source source, ExpressionTree name) {
    Tree frame = Constructs.frameOf(source.around(name));
    VariableElement field = source.variable(name);
    boolean updates =
        source.within(frame, ExpressionTree.class).stream()
            .anyMatch(
                other ->
                    field != null
                        && field.equals(source.variable(other))
                        && changes(source, other));
    int own = kindOf(source, name);
    if (own == MEASURES) {
      return own;
    }
    return updates ? CHANGES : own | READS;
  }

  /** Tells whether a compiled field's uses are watched, since a clause copies it. */
  public static boolean isMarked(VariableElement field) {
    return field.getKind().isField() && field.getAnnotation(OmpRuntime.Copied.class) != null;
  }

  /** An array that is handed on may be changed. */
  private static int kindOf(Source source, ExpressionTree name) {
    ExpressionTree target = outermostElement(source, name);
    if (changes(source, name)) {
      return CHANGES;
    }
    if (source.kindOf(target) != TypeKind.ARRAY) {
      return READS;
    }
    return switch (source.parent(target)) {
      case MemberSelectTree select when select.getIdentifier().contentEquals("length") ->
          target == name ? MEASURES : READS;
      case EnhancedForLoopTree loop when source.kindOf(loop.getVariable()) != TypeKind.ARRAY ->
          READS;
      default -> CHANGES;
    };
  }

  /** Tells whether a variable is written at a name, or an element of it is. */
  static boolean changes(Source source, ExpressionTree name) {
    return Variables.accessOf(source, outermostElement(source, name)) != Access.READ;
  }

  private static ExpressionTree outermostElement(Source source, ExpressionTree name) {
    ExpressionTree target = name;
    while (source.parent(target) instanceof ArrayAccessTree element
        && Source.bare(element.getExpression()) == target) {
      target = element;
    }
    return target;
  }

  /** Any object may be an alias, or have methods that a loop or a concatenation calls. */
  private static boolean mayRunOtherCode(Source source, Construct construct) {
    for (ExpressionTree tree : source.all(ExpressionTree.class)) {
      if (construct.covers(source.start(tree))
          && (tree instanceof MethodInvocationTree call
              ? !Calls.is(source, call, Math.class, ".*")
                  && !Calls.is(source, call, Omp.class, ".*")
              : source.isObject(tree))) {
        return true;
      }
    }
    return false;
  }
}
