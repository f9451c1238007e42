package dev.cohort.omp.cluster.flow;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables and the stack at one place in a method. A long or a double takes two slots. */
final class Frame {
  /** Larger expressions are left unknown, so that comparing them stays cheap. */
  private static final int LARGEST = 48;

  private static final Value UPPER_HALF = new Value.Unknown(-1);

  /** What the frames of one method have in common. */
  static final class Source {
    private final Set<Value> onlyOnStack = new HashSet<>();
    private int unknowns;
  }

  final Value[] locals;
  private final List<Value> stack;
  private final Source source;

  private Frame(Value[] locals, List<Value> stack, Source source) {
    this.locals = locals;
    this.stack = new ArrayList<>(stack);
    this.source = source;
  }

  static Frame unknown(int slots, Source source) {
    Frame frame = new Frame(new Value[slots], List.of(), source);
    Arrays.setAll(frame.locals, _ -> frame.unknown());
    return frame;
  }

  private Value unknown() {
    return new Value.Unknown(source.unknowns++);
  }

  Frame copy() {
    return new Frame(locals.clone(), stack, source);
  }

  /** Returns the frame of a handler that is entered from here. */
  Frame caught() {
    return new Frame(locals.clone(), List.of(unknown()), source);
  }

  /** Returns what two ways into a place agree on. It may change the first. */
  static @Nullable Frame merge(@Nullable Frame one, @Nullable Frame other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    Arrays.setAll(one.locals, i -> one.common(one.locals[i], other.locals[i]));
    for (int i = 0; i < one.stack.size(); i++) {
      one.stack.set(i, one.common(one.stack.get(i), other.stack.get(i)));
    }
    return one;
  }

  private Value common(Value one, Value other) {
    if (one.equals(other)) {
      return one;
    }
    escape(one);
    escape(other);
    return unknown();
  }

  /** Notes what a loop starts with, and forgets what it assigns. */
  void enter(Loop loop) {
    loop.entry = locals.clone();
    loop.assigned.stream().forEach(slot -> locals[slot] = new Value.Carried(loop.start, slot));
    source.onlyOnStack.clear();
    stack.replaceAll(value -> value.equals(UPPER_HALF) ? value : unknown());
  }

  /** Returns whether a value is a new array that nothing else can have seen. */
  boolean isOnlyOnStack(Value value) {
    return value instanceof Value.NewArray && source.onlyOnStack.contains(value);
  }

  private void escape(Value value) {
    if (value instanceof Value.NewArray) {
      source.onlyOnStack.remove(value);
    }
  }

  /** Does what an instruction does, and returns its operands. */
  List<Value> execute(int at, Instruction instruction) {
    if (instruction instanceof StackInstruction) {
      return shuffle(instruction.opcode());
    }
    List<Value> in = new ArrayList<>();
    for (int count = operandCount(instruction); count > 0; count--) {
      Value top = stack.removeLast();
      in.addFirst(top.equals(UPPER_HALF) ? stack.removeLast() : top);
    }
    if (!(instruction instanceof ArrayStoreInstruction store && isPrimitive(store.typeKind()))) {
      in.forEach(this::escape);
    }
    produce(at, instruction, in);
    return in;
  }

  private static boolean isPrimitive(TypeKind type) {
    return type != TypeKind.REFERENCE;
  }

  private static int operandCount(Instruction instruction) {
    String name = instruction.opcode().name();
    return switch (instruction) {
      case LoadInstruction _, ConstantInstruction _, IncrementInstruction _ -> 0;
      case NewObjectInstruction _, NopInstruction _, ReturnInstruction _ -> 0;
      case ArrayLoadInstruction _ -> 2;
      case ArrayStoreInstruction _ -> 3;
      case OperatorInstruction _ -> name.endsWith("NEG") || name.equals("ARRAYLENGTH") ? 1 : 2;
      case BranchInstruction _ -> name.startsWith("GOTO") ? 0 : name.startsWith("IF_") ? 2 : 1;
      case FieldInstruction _ ->
          (name.startsWith("PUT") ? 1 : 0) + (name.endsWith("FIELD") ? 1 : 0);
      case InvokeInstruction call ->
          call.typeSymbol().parameterCount() + (call.opcode() == Opcode.INVOKESTATIC ? 0 : 1);
      case InvokeDynamicInstruction call -> call.typeSymbol().parameterCount();
      case NewMultiArrayInstruction array -> array.dimensions();
      default -> 1;
    };
  }

  private void produce(int at, Instruction instruction, List<Value> in) {
    Opcode opcode = instruction.opcode();
    switch (instruction) {
      case LoadInstruction load -> push(locals[load.slot()], load.typeKind());
      case StoreInstruction store -> store(store.slot(), in.getFirst(), store.typeKind());
      case IncrementInstruction step -> {
        Value by = new Value.Constant(step.constant());
        store(step.slot(), arithmetic(Opcode.IADD, List.of(locals[step.slot()], by)), TypeKind.INT);
      }
      case ConstantInstruction constant ->
          push(
              constant.opcode() != Opcode.ACONST_NULL
                      && constant.constantValue() instanceof Integer value
                  ? new Value.Constant(value)
                  : unknown(),
              constant.typeKind());
      case ArrayLoadInstruction load ->
          push(new Value.Element(at, load.typeKind(), in.get(0), in.get(1)), load.typeKind());
      case OperatorInstruction _ when opcode == Opcode.ARRAYLENGTH ->
          push(new Value.Length(in.getFirst()), TypeKind.INT);
      case OperatorInstruction operator ->
          push(
              arithmetic(opcode, in),
              opcode.name().contains("CMP") ? TypeKind.INT : operator.typeKind());
      case ConvertInstruction convert -> push(arithmetic(opcode, in), convert.toType());
      case FieldInstruction field when opcode.name().startsWith("GET") ->
          push(
              new Value.Field(at, field, in.isEmpty() ? null : in.getFirst()),
              TypeKind.from(field.typeSymbol()));
      case InvokeInstruction call -> pushResult(call.typeSymbol(), resultOf(call, in));
      case InvokeDynamicInstruction call -> pushResult(call.typeSymbol(), unknown());
      case NewPrimitiveArrayInstruction _ -> {
        stack.add(new Value.NewArray(at, in.getFirst()));
        source.onlyOnStack.add(stack.getLast());
      }
      case NewObjectInstruction _,
          NewReferenceArrayInstruction _,
          NewMultiArrayInstruction _,
          TypeCheckInstruction _ ->
          stack.add(unknown());
      default -> {}
    }
  }

  private Value resultOf(InvokeInstruction call, List<Value> in) {
    boolean greatest = call.name().equalsString("max");
    if (!call.owner().asInternalName().equals("java/lang/Math")
        || !(greatest || call.name().equalsString("min"))) {
      return unknown();
    }
    return new Value.Extreme(greatest, in.get(0), in.get(1), sizeOf(in));
  }

  private static Value arithmetic(Opcode operator, List<Value> in) {
    return new Value.Arithmetic(operator, in.getFirst(), in.getLast(), sizeOf(in));
  }

  private static int sizeOf(List<Value> operands) {
    return 1 + operands.getFirst().size() + operands.getLast().size();
  }

  private void store(int slot, Value value, TypeKind type) {
    locals[slot] = value.size() > LARGEST ? unknown() : value;
    if (type.slotSize() == 2) {
      locals[slot + 1] = unknown();
    }
  }

  private void pushResult(MethodTypeDesc type, Value value) {
    push(value, TypeKind.from(type.returnType()));
  }

  private void push(Value value, TypeKind type) {
    if (type.slotSize() > 0) {
      stack.add(Objects.requireNonNull(value).size() > LARGEST ? unknown() : value);
    }
    if (type.slotSize() == 2) {
      stack.add(UPPER_HALF);
    }
  }

  /** Returns the slots that it copies, drops or moves. */
  private List<Value> shuffle(Opcode opcode) {
    String name = opcode.name();
    int size = stack.size();
    int count = name.startsWith("DUP2") || name.equals("POP2") || name.equals("SWAP") ? 2 : 1;
    List<Value> top = List.copyOf(stack.subList(size - count, size));
    if (name.startsWith("DUP")) {
      int below = name.endsWith("X1") ? 1 : name.endsWith("X2") ? 2 : 0;
      stack.addAll(size - count - below, top);
    } else if (opcode == Opcode.SWAP) {
      Collections.swap(stack, size - 1, size - 2);
    } else {
      stack.subList(size - count, size).clear();
    }
    return top;
  }
}
