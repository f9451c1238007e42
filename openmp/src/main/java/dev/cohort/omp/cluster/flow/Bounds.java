package dev.cohort.omp.cluster.flow;

import java.lang.classfile.ClassModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out, in terms of what is there before a loop, the values of one access inside it. */
final class Bounds {
  private static final Map<Opcode, String> ON_RANGES =
      Map.of(
          Opcode.IADD, "plus",
          Opcode.ISUB, "minus",
          Opcode.IMUL, "times",
          Opcode.IDIV, "over",
          Opcode.ISHR, "shiftedRight",
          Opcode.ISHL, "shiftedLeft");

  /** For each jump that leaves a loop, how the counter runs while it stays. */
  private static final Map<Opcode, String> STAYS =
      Map.of(
          Opcode.IF_ICMPGE, "below",
          Opcode.IF_ICMPGT, "upTo",
          Opcode.IF_ICMPLE, "above",
          Opcode.IF_ICMPLT, "downTo",
          Opcode.IFGE, "below",
          Opcode.IFGT, "upTo",
          Opcode.IFLE, "above",
          Opcode.IFLT, "downTo");

  /** Whether a value was missing because it is read from an array as the loop goes. */
  boolean dependsOnData;

  private final Flow flow;
  private final Loop loop;
  private final Effects effects;
  private final ClassModel owner;
  private final int access;
  private final Set<Value> counting = new HashSet<>();

  Bounds(Flow flow, Loop loop, Effects effects, ClassModel owner, int access) {
    this.flow = flow;
    this.loop = loop;
    this.effects = effects;
    this.owner = owner;
    this.access = access;
  }

  /** Returns an int or a reference that is the same throughout the loop, or null. */
  @Nullable Term exact(Value value, TypeKind type) {
    if (value instanceof Value.Constant constant) {
      return new Term.Constant(constant.value());
    }
    int slot = loop.slotOf(value);
    if (slot >= 0) {
      return new Term.Local(type, slot);
    }
    return switch (value) {
      case Value.Field field when loop.contains(field.at()) -> field(field);
      case Value.Element element when loop.contains(element.at()) -> element(element);
      case Value.Length length -> call("length", exact(length.array(), TypeKind.REFERENCE));
      case Value.Arithmetic it when it.operator().name().matches("IADD|ISUB|IMUL") -> {
        Term left = exact(it.left(), type);
        Term right = exact(it.right(), type);
        yield left == null || right == null ? null : new Term.Operation(it.operator(), left, right);
      }
      default -> null;
    };
  }

  private @Nullable Term field(Value.Field field) {
    Term of = field.owner() == null ? null : exact(field.owner(), TypeKind.REFERENCE);
    return effects.keeps(field.access(), owner) && (of != null || field.owner() == null)
        ? new Term.Field(field.access(), of)
        : null;
  }

  private @Nullable Term element(Value.Element element) {
    TypeKind type = element.type();
    Term term =
        (type == TypeKind.INT || type == TypeKind.REFERENCE) && effects.keeps(type)
            ? call(
                type == TypeKind.INT ? "intAt" : "row",
                exact(element.array(), TypeKind.REFERENCE),
                exact(element.index(), TypeKind.INT))
            : null;
    dependsOnData |= term == null;
    return term;
  }

  /** Returns a range that holds every value that an int has at the access, or null. */
  @Nullable Term range(Value value) {
    Term single = exact(value, TypeKind.INT);
    if (single != null) {
      return call("of", single);
    }
    return switch (value) {
      case Value.Carried counter -> counted(counter);
      case Value.Extreme it ->
          call(it.greatest() ? "max" : "min", range(it.left()), range(it.right()));
      case Value.Arithmetic it when ON_RANGES.containsKey(it.operator()) ->
          call(
              Objects.requireNonNull(ON_RANGES.get(it.operator())),
              range(it.left()),
              range(it.right()));
      default -> null;
    };
  }

  /** The counter of this loop or an inner one, which begins by testing it and then steps it. */
  private @Nullable Term counted(Value.Carried counter) {
    Loop counted = Objects.requireNonNull(flow.loops.get(counter.loopStart()));
    int test = counted.start + 1;
    while (flow.targets(test).isEmpty() && !flow.loops.containsKey(test)) {
      test++;
    }
    List<Value> compared = flow.operands(test);
    if (!loop.contains(counted.start)
        || !counted.contains(access)
        || access < test
        || !(flow.code.get(test) instanceof BranchInstruction exit)
        || !STAYS.containsKey(exit.opcode())
        || counted.contains(flow.positionOf(exit.target()))
        || flow.isCaughtInLoop(counted, test)
        || compared.isEmpty()
        || !compared.getFirst().equals(counter)
        || !counting.add(counter)) {
      return null;
    }
    Term range =
        call(
            Objects.requireNonNull(STAYS.get(exit.opcode())),
            range(Objects.requireNonNull(counted.entry[counter.slot()])),
            range(compared.size() == 2 ? compared.getLast() : new Value.Constant(0)),
            step(counted, counter));
    counting.remove(counter);
    return range;
  }

  private @Nullable Term step(Loop counted, Value.Carried counter) {
    List<@Nullable Value> next =
        counted.repeats.stream()
            .<@Nullable Value>map(locals -> locals[counter.slot()])
            .distinct()
            .toList();
    if (next.size() != 1
        || !(next.getFirst() instanceof Value.Arithmetic step)
        || !step.left().equals(counter)) {
      return null;
    }
    Term by = call("of", exact(step.right(), TypeKind.INT));
    return switch (step.operator()) {
      case IADD -> by;
      case ISUB -> call("minus", call("of", new Term.Constant(0)), by);
      default -> null;
    };
  }

  private static @Nullable Term call(String method, @Nullable Term... arguments) {
    return Arrays.asList(arguments).contains(null)
        ? null
        : new Term.Call(method, Arrays.stream(arguments).map(Objects::requireNonNull).toList());
  }
}
