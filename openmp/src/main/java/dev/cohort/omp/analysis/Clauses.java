package dev.cohort.omp.analysis;

import com.sun.source.tree.IdentifierTree;
import dev.cohort.omp.analysis.Binding.Role;
import dev.cohort.omp.directive.Clause;
import dev.cohort.omp.source.Mistake;
import java.util.Set;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Binds the variables that a construct names in its clauses and its loops' headers. */
final class Clauses {
  private final Variables variables;
  private final Set<VariableElement> threadPrivate;

  Clauses(Variables variables, Set<VariableElement> threadPrivate) {
    this.variables = variables;
    this.threadPrivate = threadPrivate;
  }

  void bind(Construct construct) {
    for (Clause clause : construct.directive.clauses()) {
      for (String name : clause.variables()) {
        VariableElement variable = find(construct, name);
        if (variable != null) {
          bind(construct, clause, variable);
        } else if (!(clause.name().equals("private") && variables.declares(construct, name))) {
          throw new Mistake(
              construct.start(),
              "%s(%s): no such variable is declared before the directive",
              clause.name(),
              name);
        }
      }
    }
    for (LoopForm loop : construct.loops) {
      if (loop instanceof LoopForm.Counted counted && !counted.declares()) {
        bindCounter(construct, loop.variable());
      }
    }
  }

  /** Uses in the construct also find fields that are imported, or that are another class's. */
  private @Nullable VariableElement find(Construct construct, String name) {
    VariableElement qualified = null;
    for (Use use : variables.uses()) {
      if (construct.covers(use.position())
          && use.variable().getSimpleName().contentEquals(name)
          && !variables.isDeclaredIn(construct, use.variable())) {
        if (use.tree() instanceof IdentifierTree) {
          return use.variable();
        }
        qualified = use.variable();
      }
    }
    VariableElement visible = variables.find(name, construct.start());
    return visible != null ? visible : qualified;
  }

  private void bind(Construct construct, Clause clause, VariableElement variable) {
    String name = clause.name();
    Role role =
        switch (name) {
          case "shared" -> Role.SHARED;
          case "reduction" -> Role.REDUCTION;
          case "copyin" -> Role.COPYIN;
          case "copyprivate" -> Role.COPYPRIVATE;
          default -> Role.PRIVATE;
        };
    int at = construct.start();
    if (role != Role.COPYPRIVATE && threadPrivate.contains(variable) != (role == Role.COPYIN)) {
      String is = role == Role.COPYIN ? "is not" : "is already";
      throw new Mistake(at, "%s(%2$s): %2$s %3$s threadprivate", name, variable, is);
    }
    Binding binding =
        construct.bindings.computeIfAbsent(variable, _ -> new Binding(variable, role));
    boolean firstAndLast =
        !binding.clause.equals(name)
            && Set.of("firstprivate", "lastprivate").containsAll(Set.of(binding.clause, name));
    if (!binding.clause.isEmpty() && !firstAndLast) {
      throw new Mistake(at, "%s is in both %s and %s", variable, binding.clause, name);
    }
    binding.clause = name;
    binding.last |= name.equals("lastprivate");
    if (role == Role.REDUCTION) {
      binding.operator = clause.mode();
      checkOperator(at, binding);
    }
  }

  /** A counter that is read behind its loop gets the value that it has in a serial run. */
  private void bindCounter(Construct construct, VariableElement counter) {
    Binding binding =
        construct.bindings.computeIfAbsent(counter, _ -> new Binding(counter, Role.COUNTER));
    if (!binding.clause.isEmpty() && binding.role != Role.PRIVATE) {
      throw new Mistake(
          construct.start(), "the loop's counter %s cannot be in %s", counter, binding.clause);
    }
    binding.role = Role.COUNTER;
    binding.last |= variables.mayReadCounter(counter, construct);
    binding.used = true;
  }

  private static void checkOperator(int at, Binding binding) {
    TypeMirror type = binding.variable.asType();
    while (type instanceof ArrayType array && type.getKind() == TypeKind.ARRAY) {
      type = array.getComponentType();
    }
    String allowed =
        switch (type.getKind()) {
          case BOOLEAN -> "&&|\\|\\||[&|^]";
          case FLOAT, DOUBLE -> "[-+*]|min|max";
          default -> type.getKind().isPrimitive() ? "[-+*&|^]|min|max" : "";
        };
    if (!binding.operator.matches(allowed)) {
      throw new Mistake(
          at,
          "reduction(%s: %s) does not work on %s%s",
          binding.operator,
          binding.variable,
          type,
          allowed.isEmpty() ? ": it needs a primitive, or an array of them" : "");
    }
  }
}
