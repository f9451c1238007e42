package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.flow.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Writes calls of {@link Guards} and {@link Ranges}, whose methods all have different names. */
final class Calls {
  private static final Map<String, Method> METHODS = new HashMap<>();

  static {
    for (Class<?> type : new Class<?>[] {Guards.class, Ranges.class}) {
      for (Method method : type.getDeclaredMethods()) {
        if (Modifier.isPublic(method.getModifiers())) {
          METHODS.put(method.getName(), method);
        }
      }
    }
  }

  private Calls() {}

  /** Calls a method on the arguments that are on the stack. */
  static void call(CodeBuilder code, String name) {
    Method method = Objects.requireNonNull(METHODS.get(name), name);
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    code.invokestatic(
        describe(method.getDeclaringClass()), name, type.describeConstable().orElseThrow());
  }

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  /** Pushes a term's value. */
  static void push(CodeBuilder code, Term term) {
    switch (term) {
      case Term.Constant constant -> code.loadConstant(constant.value());
      case Term.Local local -> code.loadLocal(local.type(), local.slot());
      case Term.Operation operation -> {
        push(code, operation.left());
        push(code, operation.right());
        code.with(OperatorInstruction.of(operation.operator()));
      }
      case Term.Call call -> {
        call.arguments().forEach(argument -> push(code, argument));
        call(code, call.method());
      }
      case Term.Field field -> pushField(code, field);
    }
  }

  private static void pushField(CodeBuilder code, Term.Field field) {
    if (field.owner() == null) {
      code.with(field.access());
      return;
    }
    Label none = code.newLabel();
    Label done = code.newLabel();
    push(code, field.owner());
    if (field.owner() instanceof Term.Call) {
      code.checkcast(field.access().owner());
    }
    code.dup().ifnull(none).with(field.access()).goto_(done).labelBinding(none).pop();
    if (TypeKind.from(field.access().typeSymbol()) == TypeKind.REFERENCE) {
      code.aconst_null();
    } else {
      code.iconst_0();
    }
    code.labelBinding(done);
  }

  /** Moves values from the top of the stack to unused variables, and returns their slots. */
  static int[] stash(CodeBuilder code, int firstSlot, TypeKind... types) {
    int[] slots = new int[types.length];
    for (int i = 0, slot = firstSlot; i < types.length; slot += types[i++].slotSize()) {
      slots[i] = slot;
    }
    for (int i = types.length - 1; i >= 0; i--) {
      code.storeLocal(types[i], slots[i]);
    }
    return slots;
  }

  /** Undoes {@link #stash}. */
  static void restore(CodeBuilder code, int[] slots, TypeKind... types) {
    for (int i = 0; i < types.length; i++) {
      code.loadLocal(types[i], slots[i]);
    }
  }
}
