package dev.cohort.omp.analysis;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.analysis.Binding.Role;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.directive.Clause;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** A file's constructs, with every outer variable that they use bound to a role. */
public final class Analysis {
  private final Source source;
  private final Constructs constructs;
  private final Variables variables;
  private final Set<VariableElement> threadPrivate;
  private final Set<VariableElement> reassigned = new HashSet<>();
  private final Set<VariableElement> needValues = new LinkedHashSet<>();
  private final Set<VariableElement> copiedFields = new HashSet<>();
  private final List<Mistake> mistakes = new ArrayList<>();

  /** Analyses a file. Throws a mistake that prevents that, and keeps the others. */
  public Analysis(Source source, List<Directive> directives, Set<VariableElement> threadPrivate) {
    this.source = source;
    this.threadPrivate = threadPrivate;
    constructs = new Constructs(source, directives);
    Jumps.check(source, constructs);
    variables = new Variables(source);
    variables.uses().stream().filter(Use::writes).forEach(use -> reassigned.add(use.variable()));
    Clauses clauses = new Clauses(variables, threadPrivate);
    constructs.all.forEach(clauses::bind);
    for (Construct construct : constructs.all) {
      if (construct.parent == null) {
        usesOf(construct);
      }
    }
  }

  /** Returns the constructs, outer ones first. */
  public List<Construct> constructs() {
    return constructs.all;
  }

  /** Returns the innermost construct whose clauses apply at a position. */
  public @Nullable Construct constructAt(int position) {
    return constructs.at(position);
  }

  /** Returns the file's variables. */
  public Variables variables() {
    return variables;
  }

  /** Returns the fields that its clauses copy, and whose uses must be watched in all files. */
  public Set<VariableElement> copiedFields() {
    return copiedFields;
  }

  /** Returns the mistakes in the use of variables. */
  public List<Mistake> mistakes() {
    return mistakes;
  }

  /** Tells whether anything but its declaration assigns a variable. */
  public boolean isReassigned(VariableElement variable) {
    return reassigned.contains(variable);
  }

  /** Returns the locals that are declared without a value, but need one once translated. */
  public Set<VariableElement> needValues() {
    return needValues;
  }

  /** Tells whether a field is threadprivate. */
  public boolean isThreadPrivate(VariableElement variable) {
    return threadPrivate.contains(variable);
  }

  /** Returns the construct, from one outwards, that has its own variable in another's place. */
  public @Nullable Construct privatiser(VariableElement variable, @Nullable Construct from) {
    for (Construct outer = from; outer != null; outer = outer.parent) {
      if (!variables.isDeclaredIn(outer, variable) && roleIn(outer, variable).isPrivatised()) {
        return outer;
      }
    }
    return null;
  }

  /** Tells whether a variable's name means a construct's copy, or is in a shared loop's header. */
  public boolean isCopyAt(VariableElement variable, int position) {
    return privatiser(variable, constructAt(position)) != null
        || constructs.all.stream().anyMatch(each -> isCounterInHeader(variable, position, each));
  }

  /** Tells whether the threads of a team have a variable in common, inside a construct. */
  public boolean isShared(VariableElement variable, @Nullable Construct construct) {
    if (construct == null) {
      return variable.getKind().isField() && !isThreadPrivate(variable);
    }
    if (variables.isDeclaredIn(construct, variable) || roleIn(construct, variable).isPrivatised()) {
      return false;
    }
    return construct.kind().isRegion()
        ? !isThreadPrivate(variable)
        : isShared(variable, construct.parent);
  }

  /** Is {@link #isShared}, just outside a construct. */
  public boolean isSharedAround(VariableElement variable, Construct construct) {
    return isShared(variable, construct.parent);
  }

  /** Returns a variable's binding by a clause, or else the one that it has by default. */
  private Binding roleIn(Construct construct, VariableElement variable) {
    Binding named = construct.bindings.get(variable);
    if (named != null) {
      return named;
    }
    String mode = construct.directive.mode("default");
    Role role = Role.SHARED;
    if (mode.endsWith("private") && !variable.getKind().isField() && !isConstant(variable)) {
      role = Role.PRIVATE;
    } else if (construct.kind() == Kind.TASK
        && !mode.equals("shared")
        && !isThreadPrivate(variable)
        && !isSharedAround(variable, construct)) {
      role = Role.CAPTURED;
    }
    return new Binding(variable, role);
  }

  /** Binds the variables in a construct, and returns its uses as the code around it sees them. */
  private List<Use> usesOf(Construct construct) {
    List<Use> inner = new ArrayList<>();
    for (Use use : variables.uses()) {
      if (construct.covers(use.position())
          && constructs.at(use.position()) == construct
          && construct.children.stream()
              .noneMatch(child -> isCounterInHeader(use.variable(), use.position(), child))) {
        inner.add(use);
      }
    }
    for (Construct child : construct.children) {
      inner.addAll(usesOf(child));
    }
    checkLoops(construct, inner);
    List<Use> outer = new ArrayList<>(usesInExpressions(construct));
    List<Use> shared = new ArrayList<>();
    for (Use use : inner) {
      VariableElement variable = use.variable();
      if (!variables.isDeclaredIn(construct, variable)) {
        Binding binding = roleIn(construct, variable);
        construct.bindings.put(variable, binding);
        binding.used = true;
        binding.written |= use.writes();
        if (!binding.isPrivatised()) {
          shared.add(use);
        }
      }
    }
    mistakes.addAll(new UnguardedWrites(source, this).in(construct, shared));
    outer.addAll(shared);
    construct.bindings.values().removeIf(binding -> !check(construct, binding, inner));
    for (Binding binding : construct.bindings.values()) {
      addUsesByClause(construct, binding, outer);
      binding.conflicts = FieldCopies.conflicts(source, construct, binding, inner);
      if (binding.conflicts != 0) {
        watch(construct, binding.variable);
      }
    }
    return outer;
  }

  private void watch(Construct construct, VariableElement field) {
    if (source.isInSources(field)) {
      copiedFields.add(field);
    } else if (!FieldCopies.isMarked(field)) {
      report(
          construct,
          "%s has its own copy of %s, which the compiled class %s may use behind its back: use a"
              + " local variable",
          construct.kind(),
          field,
          String.valueOf(field.getEnclosingElement()));
    }
  }

  private boolean isCounterInHeader(VariableElement variable, int position, Construct construct) {
    return position > construct.start()
        && position < construct.inside()
        && construct.loops.stream().anyMatch(loop -> loop.variable().equals(variable));
  }

  private List<Use> usesInExpressions(Construct construct) {
    List<Use> uses = new ArrayList<>();
    for (Clause clause : construct.directive.clauses()) {
      for (Matcher names = Variables.NAMES.matcher(clause.expression()); names.find(); ) {
        String name = names.group(1);
        VariableElement variable = name == null ? null : variables.find(name, construct.start());
        if (variable != null) {
          uses.add(new Use(variable, construct.start(), construct.statement(), Access.READ));
        }
      }
    }
    return uses;
  }

  private void addUsesByClause(Construct construct, Binding binding, List<Use> uses) {
    VariableElement variable = binding.variable;
    boolean stores = binding.assignsOuter();
    boolean reads = binding.role != Role.SHARED && binding.role != Role.COUNTER;
    if (stores) {
      reassigned.add(variable);
    }
    if (stores || reads) {
      Access store = construct.kind().isRegion() ? Access.UPDATE : Access.STORE;
      uses.add(
          new Use(
              variable, construct.start(), construct.statement(), stores ? store : Access.READ));
    }
    boolean inPlace = Set.of(Kind.CRITICAL, Kind.ATOMIC, Kind.ORDERED).contains(construct.kind());
    if (variables.isBlank(variable) && (stores || reads || binding.written) && !inPlace) {
      if (!variables.isPinned(variable)) {
        needValues.add(variable);
      } else if (binding.written) {
        report(
            construct,
            "%s is final or used in a lambda, so %s cannot assign it: assign another variable",
            variable,
            construct.kind());
      }
    }
  }

  /** Reports what is wrong with a binding, and tells whether it has any effect. */
  private boolean check(Construct construct, Binding binding, List<Use> body) {
    VariableElement variable = binding.variable;
    if (binding.clause.isEmpty()
        && binding.role != Role.COUNTER
        && construct.directive.mode("default").equals("none")
        && !variable.getKind().isField()
        && !isConstant(variable)) {
      report(construct, "default(none) needs a clause for %1$s, such as shared(%1$s)", variable);
    }
    if (binding.role == Role.COPYPRIVATE && isSharedAround(variable, construct)) {
      report(construct, "copyprivate(%1$s): %1$s is shared already", variable);
    }
    boolean untouched = !binding.written && !binding.isArray();
    if (binding.role == Role.REDUCTION && untouched && variable.getKind().isField()) {
      report(
          construct,
          "reduction(%s: %s) covers only updates in the construct's own text, which has none",
          binding.operator,
          variable);
    } else if (binding.role != Role.CAPTURED) {
      new Callees(source, this).check(construct, binding).ifPresent(mistakes::add);
    }
    if (binding.role == Role.REDUCTION && !construct.loops.isEmpty()) {
      String applied = Updates.contradiction(source, binding, body);
      if (!applied.isEmpty()) {
        report(
            construct,
            "the loop updates %1$s with %2$s, not %3$s: use reduction(%2$s:%1$s)",
            variable,
            applied,
            binding.operator);
      }
    }
    if (binding.role == Role.REDUCTION && binding.isArray() && binding.written) {
      report(construct, "the reduction's array %s cannot be replaced by another", variable);
    }
    if (binding.clause.equals("private") && binding.used && untouched && isMutable(variable)) {
      report(
          construct,
          "private(%1$s) would leave all threads with one object: create %1$s in the construct",
          variable);
    }
    if (construct.kind() == Kind.TASK
        && binding.role == Role.CAPTURED
        && binding.written
        && variables.isReadAfter(variable, construct.end)) {
      report(
          construct,
          "the task assigns its own copy of %1$s, which is lost: add shared(%1$s), or"
              + " firstprivate(%1$s) if that is meant",
          variable);
    }
    if (untouched && binding.role != Role.COUNTER) {
      binding.last = false;
    }
    return binding.role == Role.REDUCTION
        ? binding.used && !untouched
        : binding.used || binding.role == Role.COPYIN || binding.role == Role.COPYPRIVATE;
  }

  /** The iterations are counted once, so nothing in the loops may change their number. */
  private void checkLoops(Construct construct, List<Use> body) {
    Set<VariableElement> changing = new HashSet<>();
    body.stream().filter(Use::writes).forEach(use -> changing.add(use.variable()));
    for (LoopForm loop : construct.loops) {
      for (Use use : body) {
        if (loop instanceof LoopForm.Counted
            && use.writes()
            && use.variable().equals(loop.variable())) {
          throw new Mistake(
              use.position(),
              "the body of a shared loop cannot change its counter %s",
              use.variable());
        }
      }
      changing.add(loop.variable());
    }
    for (LoopForm loop : construct.loops) {
      List<ExpressionTree> fixed = new ArrayList<>(loop.invariants());
      if (loop != construct.loops.getFirst()) {
        fixed.add(
            switch (loop) {
              case LoopForm.Counted counted -> counted.first();
              case LoopForm.Each each -> each.tree().getExpression();
            });
      }
      for (Use use : variables.uses()) {
        if ((use.writes() || changing.contains(use.variable())) && isIn(fixed, use)) {
          throw new Mistake(
              use.position(),
              "the bounds and step of a shared loop must stay the same, but %s changes",
              use.variable());
        }
      }
    }
  }

  private boolean isIn(List<? extends Tree> trees, Use use) {
    return trees.stream().anyMatch(tree -> source.contains(tree, use.position()));
  }

  private boolean isMutable(VariableElement variable) {
    return !variable.asType().getKind().isPrimitive()
        && List.of(String.class, Number.class, Boolean.class, Enum.class, Record.class).stream()
            .noneMatch(type -> source.isA(variable.asType(), type));
  }

  private static boolean isConstant(VariableElement variable) {
    return variable.getModifiers().contains(Modifier.FINAL)
        && variable.asType().getKind().isPrimitive();
  }

  private void report(Construct construct, String message, Object... arguments) {
    mistakes.add(new Mistake(construct.start(), message, arguments));
  }
}
