package dev.cohort.omp.emit;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SynchronizedTree;
import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.Binding;
import dev.cohort.omp.analysis.Binding.Role;
import dev.cohort.omp.analysis.Calls;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.runtime.Reduction;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/**
 * The code that takes variables into a construct and out of it. A lambda can capture only values,
 * so a local that it reads is copied, and one that it assigns lives in a cell meanwhile.
 */
final class Environment {
  private final Source source;
  private final Analysis analysis;
  private final Names names;
  private final Construct construct;
  private final Map<Binding, String> inner = new HashMap<>();
  private final List<Binding> results = new ArrayList<>();

  /** Runs once, before a lambda. */
  final StringBuilder before = new StringBuilder();

  /** Runs on each thread, before the construct's own code. */
  final StringBuilder entry = new StringBuilder();

  /** Ends what {@link #entry} has begun. */
  final StringBuilder exit = new StringBuilder();

  /** Runs once after a lambda, even if that throws. */
  final StringBuilder cleanup = new StringBuilder();

  /** Each thread's view of the outer variables that it copies. */
  private final Map<Binding, String> originals = new HashMap<>();

  /** Names the construct's own variables. Those of the constructs around it must have theirs. */
  Environment(Source source, Analysis analysis, Names names, Construct construct) {
    this.source = source;
    this.analysis = analysis;
    this.names = names;
    this.construct = construct;
    for (Binding binding : construct.bindings()) {
      if (needsName(binding)) {
        VariableElement variable = binding.variable();
        boolean cell = binding.role() == Role.SHARED && binding.isWritten();
        String name = source.fresh(variable.getSimpleName());
        inner.put(binding, name);
        names.rename(
            variable, construct.inside(), construct.end(), cell ? name + Names.CELL : name);
      }
    }
  }

  private boolean needsName(Binding binding) {
    VariableElement variable = binding.variable();
    boolean changes = analysis.isReassigned(variable);
    return switch (binding.role()) {
      case PRIVATE, REDUCTION, COUNTER -> true;
      case CAPTURED -> changes;
      case COPYIN, COPYPRIVATE -> false;
      case SHARED ->
          construct.kind().isLambda()
              ? changes && names.isLocal(variable, construct.start())
              : !binding.isWritten() && names.isCell(variable, construct.start()) && isPlainLoop();
    };
  }

  /**
   * A loop that cannot synchronise may read a cell once. The JIT would read it after each store to
   * an array of its type, and so not vectorise.
   */
  private boolean isPlainLoop() {
    return construct.kind().isLoop()
        && construct.children().isEmpty()
        && source.within(construct.statement(), SynchronizedTree.class).isEmpty()
        && source.within(construct.statement(), NewClassTree.class).isEmpty()
        && source.within(construct.statement(), MethodInvocationTree.class).stream()
            .allMatch(call -> Calls.is(source, call, Math.class, ".*"));
  }

  /** Writes the code for the way in. */
  void prepare(String member) {
    for (Binding binding : construct.bindings()) {
      String name = inner.get(binding);
      if (binding.role() == Role.COPYIN) {
        String value = copyIfArray(binding, carry(binding, copyIfArray(binding, outer(binding))));
        entry.append("if (%s.number() != 0) %s = %s; ".formatted(member, outer(binding), value));
      } else if (name != null) {
        declare(binding, name);
      }
      if (binding.isLast()
          || binding.role() == Role.REDUCTION
          || binding.role() == Role.COPYPRIVATE) {
        results.add(binding);
      }
      if (binding.conflicts() != 0) {
        entry.append("try (%s) { ".formatted(FieldWatches.announce(source, construct, binding)));
        exit.append("} ");
      }
    }
  }

  private void declare(Binding binding, String name) {
    VariableElement variable = binding.variable();
    String outer = outer(binding);
    switch (binding.role()) {
      case SHARED -> {
        String value = binding.isWritten() ? Code.cell(variable, outer) : outer;
        (construct.kind().isLambda() ? before : entry).append(local(name, value));
        if (binding.isWritten()) {
          cleanup.append("%s = %s%s; ".formatted(outer, name, Names.CELL));
        }
      }
      case CAPTURED -> entry.append(local(name, carry(binding, outer)));
      case PRIVATE ->
          entry.append(
              local(
                  name,
                  construct.kind() == Kind.TASK
                      ? carry(binding, copyIfArray(binding, outer))
                      : copyIfArray(binding, carry(binding, outer))));
      case COUNTER ->
          entry.append(
              "%s %s = %s; "
                  .formatted(
                      Code.primitive(variable),
                      name,
                      binding.isLast() ? carry(binding, outer) : "0"));
      default -> {
        if (binding.isArray()) {
          String original = carry(binding, outer);
          originals.put(binding, original);
          entry.append(
              local(name, "OmpRuntime.identity(%s, %s)".formatted(operator(binding), original)));
        } else {
          entry.append("%s %s = %s; ".formatted(Code.primitive(variable), name, identity(binding)));
        }
      }
    }
  }

  boolean hasResults() {
    return !results.isEmpty();
  }

  /** Returns the statement by which a thread hands in its results. */
  String offers(String member, String chosen) {
    StringBuilder code = new StringBuilder(member + ".offers()");
    for (Binding binding : results) {
      String own = inner.get(binding);
      if (binding.role() == Role.REDUCTION) {
        String target = binding.isArray() ? ", " + originals.get(binding) : "";
        code.append(".add(%s, %s%s)".formatted(operator(binding), own, target));
      } else if (own != null || binding.assignsOuter()) {
        code.append(
            ".addIf(%s, %s)".formatted(chosen, Objects.requireNonNullElse(own, outer(binding))));
      } else {
        code.append(
            ".addIf(%1$s, %1$s ? OmpRuntime.copy(%2$s) : null)".formatted(chosen, outer(binding)));
      }
    }
    return hasResults() ? code + "; " : "";
  }

  /** Returns the statements that store the totals of a region, on its master. */
  String stores(String totals) {
    return stores(totals, true) + stores(totals, false);
  }

  /**
   * Returns the barrier that stores the totals, once in shared variables and in each thread's own.
   */
  String storingBarrier(String member) {
    String totals = member + ".totals()";
    // An array in a thread's own variable may yet be the same for all.
    boolean fillsArrays =
        results.stream().anyMatch(each -> each.isLast() && !each.assignsOuter() && !isShared(each));
    return "if (%1$s.gather()) { %2$s} %1$s.release(); %3$s%4$s"
        .formatted(
            member,
            stores(totals, true),
            stores(totals, false),
            fillsArrays ? member + ".barrier(); " : "");
  }

  private String stores(String totals, boolean shared) {
    StringBuilder code = new StringBuilder();
    for (int slot = 0; slot < results.size(); slot++) {
      Binding binding = results.get(slot);
      if (isShared(binding) == shared) {
        code.append(store(binding, totals, slot));
      }
    }
    return code.toString();
  }

  private String store(Binding binding, String totals, int slot) {
    String outer = outer(binding);
    if (binding.role() == Role.REDUCTION) {
      return binding.isArray()
          ? ""
          : "%1$s = (%2$s) %3$s.total(%4$s, %1$s); "
              .formatted(outer, Code.primitive(binding.variable()), totals, slot);
    }
    String value = "%s.chosen(%s, %s)".formatted(totals, slot, outer);
    return (binding.assignsOuter() ? "%s = %s; " : "OmpRuntime.store(%s, %s); ")
        .formatted(outer, value);
  }

  private boolean isShared(Binding binding) {
    return analysis.isSharedAround(binding.variable(), construct);
  }

  /** Returns a name under which the construct's threads see a value from outside. */
  private String carry(Binding binding, String value) {
    if (!construct.kind().isLambda()) {
      return value;
    }
    String name = source.fresh(binding.variable().getSimpleName());
    before.append(local(name, value));
    return name;
  }

  private String outer(Binding binding) {
    return names.at(binding.variable(), construct.start());
  }

  private static String copyIfArray(Binding binding, String value) {
    return binding.isArray() ? "OmpRuntime.copy(" + value + ")" : value;
  }

  private static String local(String name, String value) {
    return "var %s = %s; ".formatted(name, value);
  }

  private static String operator(Binding binding) {
    return "OmpRuntime." + reduction(binding).name();
  }

  private static Reduction reduction(Binding binding) {
    return switch (binding.operator()) {
      case "+", "-" -> Reduction.SUM;
      case "*" -> Reduction.PRODUCT;
      case "&", "&&" -> Reduction.AND;
      case "|", "||" -> Reduction.OR;
      case "^" -> Reduction.XOR;
      case "min" -> Reduction.MIN;
      default -> Reduction.MAX;
    };
  }

  private static String identity(Binding binding) {
    Reduction reduction = reduction(binding);
    TypeKind kind = Code.kindOf(binding.variable());
    boolean least = reduction == Reduction.MAX;
    if (kind == TypeKind.BOOLEAN) {
      return String.valueOf(reduction == Reduction.AND);
    }
    if (!least && reduction != Reduction.MIN) {
      String cast = kind == TypeKind.CHAR ? "(char) " : "";
      return cast + reduction.identity(0, 0);
    }
    return switch (kind) {
      case FLOAT, DOUBLE -> (least ? "-" : "") + "OmpRuntime.INFINITY";
      case LONG -> (least ? Long.MIN_VALUE : Long.MAX_VALUE) + "L";
      case INT -> String.valueOf(least ? Integer.MIN_VALUE : Integer.MAX_VALUE);
      case SHORT -> String.valueOf(least ? Short.MIN_VALUE : Short.MAX_VALUE);
      case BYTE -> String.valueOf(least ? Byte.MIN_VALUE : Byte.MAX_VALUE);
      default -> String.valueOf(least ? 0 : (int) Character.MAX_VALUE);
    };
  }
}
