package dev.cohort.omp.cluster.flow;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What a piece of code, with all that it calls, may do to a guard that stands before it. */
final class Effects {
  private static final int MOST_CALLEES = 100;

  /** Library classes that call none of the program's code, if they are given no objects. */
  private static final Pattern CLOSED =
      Pattern.compile(
          "\\[.*|java/lang/(Math|StrictMath|String|StringBuilder|System|Boolean|Byte|Character"
              + "|Short|Integer|Long|Float|Double|Enum)|java/util/(Arrays|Random|SplittableRandom"
              + "|concurrent/ThreadLocalRandom)|dev/cohort/omp/Omp");

  private static final Pattern LOCKING =
      Pattern.compile(
          "dev/cohort/omp/(Omp(Nest)?Lock\\..*|runtime/Member\\.(critical|atomic|unlock|flush))");

  /** Whether it may come to a barrier of all nodes, at which pages lose their rights. */
  boolean mayReachBarrier;

  private boolean mayChangeAnything;
  private final Set<String> fields = new HashSet<>();
  private final Set<TypeKind> arrays = new HashSet<>();
  private final Set<MethodModel> callees = new HashSet<>();
  private final Classes classes;
  private final Initialisers initialisers;

  Effects(List<CodeElement> code, ClassModel owner, Initialisers initialisers) {
    this.initialisers = initialisers;
    classes = initialisers.classes;
    add(code, owner);
  }

  /** Returns whether a field may be read before the code, and keeps that value through it. */
  boolean keeps(FieldInstruction access, ClassModel reader) {
    FieldModel field = classes.field(access);
    return field != null
        && !field.flags().has(AccessFlag.VOLATILE)
        && (access.opcode() == Opcode.GETFIELD || mayTouch(field.parent().orElseThrow(), reader))
        && !fields.contains(access.name().stringValue())
        && (!mayChangeAnything || field.flags().has(AccessFlag.FINAL));
  }

  /** Returns whether all arrays of a type keep their elements. */
  boolean keeps(TypeKind elements) {
    return !mayChangeAnything && !arrays.contains(elements);
  }

  private void add(List<CodeElement> code, ClassModel owner) {
    for (CodeElement element : code) {
      switch (element) {
        case ArrayStoreInstruction store -> arrays.add(store.typeKind());
        case FieldInstruction access -> addField(access, owner);
        case InvokeInstruction call -> addCall(call, owner);
        case InvokeDynamicInstruction call ->
            unknownIf(!Classes.isLambda(call) && !takesNoObjects(call.typeSymbol()));
        case NewObjectInstruction creation -> {
          ClassModel made = classes.find(creation.className().asInternalName());
          unknownIf(made != null && !mayTouch(made, owner));
        }
        case MonitorInstruction _ -> mayChangeAnything = true;
        default -> {}
      }
    }
  }

  private void addField(FieldInstruction access, ClassModel owner) {
    FieldModel field = classes.field(access);
    if (access.opcode() == Opcode.PUTFIELD || access.opcode() == Opcode.PUTSTATIC) {
      fields.add(access.name().stringValue());
    }
    if (field != null) {
      mayChangeAnything |= field.flags().has(AccessFlag.VOLATILE);
      unknownIf(
          field.flags().has(AccessFlag.STATIC) && !mayTouch(field.parent().orElseThrow(), owner));
    }
  }

  private void addCall(InvokeInstruction call, ClassModel owner) {
    String type = call.owner().asInternalName();
    String name = call.name().stringValue();
    MethodModel callee = classes.method(type, name, call.type().stringValue());
    if (callee != null) {
      ClassModel declarer = callee.parent().orElseThrow();
      unknownIf(!hasOneTarget(call, callee) || callee.code().isEmpty());
      unknownIf(callees.size() > MOST_CALLEES);
      unknownIf(call.opcode() == Opcode.INVOKESTATIC && !mayTouch(declarer, owner));
      mayChangeAnything |= callee.flags().has(AccessFlag.SYNCHRONIZED);
      if (!mayReachBarrier && callees.add(callee)) {
        add(Classes.codeOf(callee), declarer);
      }
    } else if (LOCKING.matcher(type + "." + name).matches()) {
      mayChangeAnything = true;
    } else if (type.startsWith("jdk/incubator/vector/")
        || (type + "." + name).equals("java/lang/System.arraycopy")) {
      arrays.addAll(List.of(TypeKind.INT, TypeKind.REFERENCE));
    } else {
      boolean closed = CLOSED.matcher(type).matches() || name.equals("<init>");
      unknownIf(!closed || !takesNoObjects(call.typeSymbol()));
      if (call.typeSymbol().parameterList().contains(ConstantDescs.CD_int.arrayType())) {
        arrays.add(TypeKind.INT);
      }
    }
  }

  private boolean hasOneTarget(InvokeInstruction call, MethodModel callee) {
    ClassModel named = classes.find(call.owner().asInternalName());
    return call.opcode() == Opcode.INVOKESTATIC
        || call.opcode() == Opcode.INVOKESPECIAL
        || callee.flags().has(AccessFlag.PRIVATE)
        || callee.flags().has(AccessFlag.FINAL)
        || (named != null && named.flags().has(AccessFlag.FINAL));
  }

  private static boolean takesNoObjects(MethodTypeDesc type) {
    for (ClassDesc parameter : type.parameterList()) {
      ClassDesc element = parameter.isArray() ? parameter.componentType() : parameter;
      if (!element.isPrimitive() && !parameter.equals(ConstantDescs.CD_String)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether using a class runs no initialiser whose time matters. */
  private boolean mayTouch(ClassModel used, ClassModel user) {
    return used == user || initialisers.isHarmless(Classes.nameOf(used));
  }

  private void unknownIf(boolean unknown) {
    mayReachBarrier |= unknown;
    mayChangeAnything |= unknown;
  }
}
