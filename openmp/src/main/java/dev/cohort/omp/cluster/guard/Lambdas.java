package dev.cohort.omp.cluster.guard;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;

import dev.cohort.omp.cluster.flow.Classes;
import dev.cohort.omp.cluster.replica.Blank;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.MethodParameterInfo;
import java.lang.classfile.attribute.MethodParametersAttribute;
import java.lang.classfile.constantpool.ConstantPoolBuilder;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Moves the making of each of a class's lambdas to a method of its own, which another node can call
 * with the captured values. A reference to a library's method gets a bridge with guards.
 */
final class Lambdas {
  private static final int FLAGS = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;

  private record Site(InvokeDynamicInstruction call, String where) {}

  private final ClassRewriter owner;
  private final List<Site> sites = new ArrayList<>();

  Lambdas(ClassRewriter owner) {
    this.owner = owner;
  }

  /** Writes what takes the place of an instruction that makes a lambda. */
  void write(CodeBuilder code, InvokeDynamicInstruction call, String where) {
    // A method with far jumps is written twice.
    int index = sites.indexOf(new Site(call, where));
    if (index < 0) {
      index = sites.size();
      sites.add(new Site(call, where));
    }
    code.invokestatic(owner.self, Blank.LAMBDA + index, call.typeSymbol(), owner.isInterface);
  }

  /** Adds the methods that {@link #write} has called. */
  void addFactories(ClassBuilder type) {
    for (int i = 0; i < sites.size(); i++) {
      InvokeDynamicInstruction call = sites.get(i).call;
      String where = sites.get(i).where;
      ConstantDesc[] arguments = call.bootstrapArgs().toArray(ConstantDesc[]::new);
      DirectMethodHandleDesc body = (DirectMethodHandleDesc) arguments[1];
      arguments[1] = bridged(type, body, sites.get(i), "omp$bridge$" + i);
      DynamicCallSiteDesc site =
          DynamicCallSiteDesc.of(
              call.bootstrapMethod(), call.name().stringValue(), call.typeSymbol(), arguments);
      type.withMethod(
          Blank.LAMBDA + i,
          call.typeSymbol(),
          FLAGS,
          method ->
              method
                  .with(MethodParametersAttribute.of(captures(call.typeSymbol(), body, where)))
                  .withCode(
                      code -> loadAll(code, call.typeSymbol()).invokedynamic(site).areturn()));
    }
  }

  /** Returns the captured variables' names, which the lambda's body has. */
  private List<MethodParameterInfo> captures(
      MethodTypeDesc type, DirectMethodHandleDesc body, String where) {
    MethodModel method =
        body.owner().equals(owner.self)
            ? owner.loader.classes.method(
                Classes.nameOf(owner.model), body.methodName(), body.lookupDescriptor())
            : null;
    List<CodeElement> code = method == null ? List.of() : Classes.codeOf(method);
    List<MethodParameterInfo> names = new ArrayList<>();
    int slot = 0;
    for (ClassDesc parameter : type.parameterList()) {
      String name =
          "a variable at %s (javac -g keeps its name)"
              .formatted(where.replaceAll("\\.java|[.;\\[/$]", ""));
      for (CodeElement element : code) {
        if (element instanceof LocalVariable variable && variable.slot() == slot) {
          name = variable.name().stringValue();
        }
      }
      names.add(MethodParameterInfo.ofParameter(Optional.of(name), 0));
      slot += TypeKind.from(parameter).slotSize();
    }
    return names;
  }

  private DirectMethodHandleDesc bridged(
      ClassBuilder type, DirectMethodHandleDesc body, Site site, String name) {
    InvokeInstruction call = callOf(body, type.constantPool());
    Library library = Library.of(call, owner.loader.classes);
    if (library == null) {
      return body;
    }
    List<ClassDesc> parameters = new ArrayList<>(body.invocationType().parameterList());
    for (int i = 0; i < site.call.typeSymbol().parameterCount(); i++) {
      parameters.set(i, site.call.typeSymbol().parameterType(i));
    }
    MethodTypeDesc bridge = MethodTypeDesc.of(body.invocationType().returnType(), parameters);
    type.withMethodBody(
        name,
        bridge,
        FLAGS,
        code -> {
          if (body.kind() == Kind.CONSTRUCTOR) {
            code.new_(body.owner()).dup();
          }
          library.write(loadAll(code, bridge), 2 * parameters.size(), site.where);
          code.return_(TypeKind.from(bridge.returnType()));
        });
    Kind kind = owner.isInterface ? Kind.INTERFACE_STATIC : Kind.STATIC;
    return MethodHandleDesc.ofMethod(kind, owner.self, name, bridge);
  }

  private static InvokeInstruction callOf(DirectMethodHandleDesc body, ConstantPoolBuilder pool) {
    Opcode opcode =
        switch (body.kind()) {
          case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
          case VIRTUAL -> Opcode.INVOKEVIRTUAL;
          case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
          default -> Opcode.INVOKESPECIAL;
        };
    return InvokeInstruction.of(
        opcode,
        pool.classEntry(body.owner()),
        pool.nameAndTypeEntry(
            body.methodName(), MethodTypeDesc.ofDescriptor(body.lookupDescriptor())),
        body.isOwnerInterface());
  }

  private static CodeBuilder loadAll(CodeBuilder code, MethodTypeDesc type) {
    for (int i = 0; i < type.parameterCount(); i++) {
      code.loadLocal(TypeKind.from(type.parameterType(i)), code.parameterSlot(i));
    }
    return code;
  }
}
