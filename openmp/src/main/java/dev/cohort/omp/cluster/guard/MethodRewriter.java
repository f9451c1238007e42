package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.flow.Classes;
import dev.cohort.omp.cluster.flow.Flow;
import dev.cohort.omp.cluster.flow.Hoisting;
import dev.cohort.omp.cluster.flow.Updates;
import dev.cohort.omp.runtime.Reduction;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes one method's code with its guards. */
final class MethodRewriter {
  /** The types of field whose values can always go to another node. */
  private static final Pattern TRAVELS = Pattern.compile("\\[*([ZBCSIJFD]|Ljava/lang/String;)");

  private final ClassRewriter owner;
  private final MethodModel method;
  private final Classes classes;
  private final Flow flow;
  private final Hoisting hoisting;
  private final Updates updates;
  private final CodeBuilder code;

  /** For each loop with guards, the label behind them that it repeats from. */
  private final Map<Integer, Label> repeats = new HashMap<>();

  /** The first variable that the method does not use. */
  private final int free;

  private int line;
  private int endOfStream = -1;

  MethodRewriter(ClassRewriter owner, MethodModel method, CodeAttribute body, CodeBuilder code) {
    this.owner = owner;
    this.method = method;
    this.code = code;
    classes = owner.loader.classes;
    flow = new Flow(body);
    hoisting = new Hoisting(flow, owner.model, owner.loader.initialisers);
    updates = new Updates(flow, classes);
    free = body.maxLocals();
  }

  void write() {
    if (method.flags().has(AccessFlag.SYNCHRONIZED)) {
      if (method.flags().has(AccessFlag.STATIC)) {
        code.loadConstant(owner.self);
      } else {
        code.aload(0);
      }
      Calls.call(code.loadConstant(method.methodName().stringValue() + "()"), "entersMonitor");
    }
    for (int at = 0; at < flow.code.size(); at++) {
      write(at, flow.code.get(at));
      if (at == endOfStream) {
        Calls.call(code.aload(free), "unpin");
      }
    }
  }

  private void write(int at, CodeElement element) {
    switch (element) {
      case LineNumber number -> {
        line = number.line();
        code.with(number);
      }
      case LabelTarget label -> guardLoop(at, label);
      case BranchInstruction branch -> {
        Label repeat = repeats.get(flow.positionOf(branch.target()));
        code.branch(branch.opcode(), repeat == null ? branch.target() : repeat);
      }
      case ArrayLoadInstruction load -> load(at, load);
      case ArrayStoreInstruction store -> store(at, store);
      case FieldInstruction access -> field(at, access);
      case InvokeInstruction call -> call(at, call);
      case InvokeDynamicInstruction call when Classes.isLambda(call) ->
          owner.lambdas.write(code, call, where());
      case InvokeDynamicInstruction call
          when call.bootstrapMethod().owner().displayName().equals("ObjectMethods") -> {
        for (int slot = 0; slot < call.typeSymbol().parameterCount(); slot++) {
          Calls.call(code.aload(slot), "readsAllFields");
        }
        code.with(call);
      }
      case OperatorInstruction times when updates.factors.containsKey(at) -> factor(at, times);
      case ReturnInstruction end when method.methodName().equalsString("<clinit>") -> {
        Calls.call(code.loadConstant(owner.self), "initialised");
        code.with(end);
      }
      case Instruction enter when enter.opcode() == Opcode.MONITORENTER -> {
        Calls.call(code.dup().loadConstant(where()), "entersMonitor");
        code.with(enter);
      }
      default -> code.with(element);
    }
  }

  private void guardLoop(int at, LabelTarget label) {
    code.with(label);
    if (hoisting.before(at).isEmpty()) {
      return;
    }
    for (Hoisting.Guard guard : hoisting.before(at)) {
      Calls.push(code, guard.array());
      if (guard.range() == null) {
        code.loadConstant(Ranges.ALL);
      } else {
        Calls.push(code, guard.range());
      }
      Calls.call(code, guard.writes() ? "writeRange" : "readRange");
    }
    repeats.put(at, code.newBoundLabel());
  }

  private void load(int at, ArrayLoadInstruction load) {
    check(at, "read");
    if (updates.reads.contains(at)) {
      Calls.call(code.dup2(), "consultsElement");
    }
    code.with(load);
  }

  private void store(int at, ArrayStoreInstruction store) {
    Reduction operator = updates.stores.get(at);
    if (hoisting.isChecked(at) || operator != null) {
      int[] value = Calls.stash(code, free + 1, store.typeKind());
      check(at, "write");
      if (operator != null) {
        Calls.call(push(code.dup2(), operator), "updatesElement");
      }
      Calls.restore(code, value, store.typeKind());
    }
    code.with(store);
  }

  private void check(int at, String guard) {
    if (hoisting.isChecked(at)) {
      Calls.call(code.dup2(), guard);
      if (hoisting.isCostly(at)) {
        owner.loader.costlyLines.add(where());
      }
    }
  }

  private static CodeBuilder push(CodeBuilder code, Reduction operator) {
    ClassDesc type = Calls.describe(Reduction.class);
    return code.getstatic(type, operator.name(), type);
  }

  private void factor(int at, OperatorInstruction times) {
    TypeKind type = times.typeKind();
    int[] both = Calls.stash(code, free + 1, type, type);
    boolean whole = type == TypeKind.INT || type == TypeKind.LONG;
    code.loadLocal(type, both[updates.factors.getOrDefault(at, 0)]);
    code.conversion(type, whole ? TypeKind.LONG : TypeKind.DOUBLE);
    Calls.call(code, whole ? "multipliesByWhole" : "multipliesByReal");
    Calls.restore(code, both, type, type);
    code.with(times);
  }

  private void field(int at, FieldInstruction access) {
    FieldModel field = classes.field(access);
    if (field == null) {
      if (access.owner().name().equalsString("java/lang/System")
          && access.name().equalsString("in")) {
        Calls.call(code.loadConstant(where()), "readsInput");
      }
      code.with(access);
      return;
    }
    boolean writes = access.opcode() == Opcode.PUTFIELD || access.opcode() == Opcode.PUTSTATIC;
    // A constructor may set a field before its object can be passed to any method.
    boolean early = writes && method.methodName().stringValue().startsWith("<") && isOwn(field);
    boolean mayBeAbsent = !early && !TRAVELS.matcher(access.type().stringValue()).matches();
    boolean isVolatile = writes && !early && field.flags().has(AccessFlag.VOLATILE);
    Reduction operator = updates.stores.get(at);
    if (!mayBeAbsent && !isVolatile && operator == null && !updates.reads.contains(at)) {
      code.with(access);
      return;
    }
    TypeKind type = TypeKind.from(access.typeSymbol());
    int holder = free + 1;
    int[] value = writes ? Calls.stash(code, holder + 1, type) : new int[0];
    if (field.flags().has(AccessFlag.STATIC)) {
      pushDeclarer(access, field);
    } else {
      code.dup();
    }
    code.astore(holder);
    String name = access.name().stringValue();
    if (isVolatile) {
      Calls.call(code.aload(holder).loadConstant(name).loadConstant(where()), "writesVolatile");
    }
    if (operator != null || updates.reads.contains(at)) {
      code.aload(holder);
      pushDeclarer(access, field);
      code.loadConstant(name);
      Calls.call(
          operator == null ? code : push(code, operator),
          operator == null ? "consultsField" : "updatesField");
    }
    if (writes) {
      Calls.restore(code, value, type);
    } else {
      code.with(access);
    }
    if (mayBeAbsent) {
      Calls.call(code.dup().aload(holder).loadConstant(name), "requirePresent");
    }
    if (writes) {
      code.with(access);
    }
  }

  private boolean isOwn(FieldModel field) {
    return field.parent().orElseThrow() == owner.model;
  }

  /** Pushes the class that declares a field, which this one may have no right to name. */
  private void pushDeclarer(FieldInstruction access, FieldModel field) {
    ClassDesc declarer = field.parent().orElseThrow().thisClass().asSymbol();
    boolean named =
        declarer.equals(access.owner().asSymbol())
            || declarer.packageName().equals(owner.self.packageName());
    if (named) {
      code.loadConstant(declarer);
    } else {
      Calls.call(code.loadConstant(declarer.descriptorString()), "programClass");
    }
  }

  private void call(int at, InvokeInstruction call) {
    Library library = Library.of(call, classes);
    String name = call.owner().asInternalName() + "." + call.name().stringValue();
    if (name.equals("java/lang/Object.clone") || name.equals("java/lang/reflect/Field.get")) {
      Calls.call(code.dup(), "readsAllFields");
    }
    if (updates.entries.contains(at)) {
      owner.loader.hasUpdates = true;
      Calls.call(code.iconst_1(), "onlyUpdates");
      Calls.call(code.with(call).iconst_0(), "onlyUpdates");
    } else if (library == null) {
      code.with(call);
    } else if (at < endOfStream) {
      library.write(code, free + 1, where());
    } else {
      library.write(code, free, where());
      endOfStream = library.makesStream() ? terminalOperation(at) : -1;
    }
  }

  /** Returns the position of the call that uses up the stream on the stack, if that is plain. */
  private int terminalOperation(int start) {
    int above = 0;
    for (int at = start + 1; at < flow.code.size() && !flow.isTarget(at); at++) {
      int depth = above;
      switch (flow.code.get(at)) {
        case LineNumber _, LabelTarget _ -> {}
        case LoadInstruction _, ConstantInstruction _ -> above++;
        case InvokeDynamicInstruction lambda when lambda.typeSymbol().parameterCount() <= depth ->
            above += 1 - lambda.typeSymbol().parameterCount();
        case InvokeInstruction call
            when call.opcode() == Opcode.INVOKEINTERFACE
                && call.owner().asInternalName().startsWith("java/util/stream/")
                && call.typeSymbol().parameterCount() == depth
                && !call.name().stringValue().endsWith("iterator") -> {
          if (!call.typeSymbol().returnType().descriptorString().contains("java/util/stream/")) {
            return at;
          }
          above = 0;
        }
        default -> {
          return -1;
        }
      }
    }
    return -1;
  }

  private String where() {
    return owner.file + ":" + line;
  }
}
