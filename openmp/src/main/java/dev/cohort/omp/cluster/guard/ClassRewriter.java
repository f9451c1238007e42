package dev.cohort.omp.cluster.guard;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PROTECTED;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.classfile.ClassFile.ACC_TRANSIENT;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.cohort.omp.cluster.flow.Classes;
import dev.cohort.omp.cluster.replica.Blank;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;

/** Rewrites one class. */
final class ClassRewriter {
  private static final ClassDesc BLANK = Calls.describe(Blank.class);
  private static final MethodTypeDesc FROM_BLANK = MethodTypeDesc.of(CD_void, BLANK);
  private static final MethodTypeDesc TO_INT = MethodTypeDesc.of(CD_int);

  final ClassModel model;
  final GuardingLoader loader;
  final ClassDesc self;
  final boolean isInterface;
  final String file;
  final Lambdas lambdas = new Lambdas(this);

  ClassRewriter(ClassModel model, GuardingLoader loader) {
    this.model = model;
    this.loader = loader;
    self = model.thisClass().asSymbol();
    isInterface = model.flags().has(AccessFlag.INTERFACE);
    file =
        model
            .findAttribute(Attributes.sourceFile())
            .map(source -> source.sourceFile().stringValue())
            .orElse(self.displayName());
  }

  byte[] rewrite(ClassFile format) {
    return format.build(
        self,
        type -> {
          model.forEach(element -> copy(type, element));
          if (Classes.hasState(model) && Classes.initialiserOf(model) == null) {
            type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, this::emptyInitialiser);
          }
          String ancestor = loader.classes.libraryAncestor(Classes.nameOf(model));
          if (!isInterface && ancestor.matches("java/lang/(Object|Record|Enum|Number)")) {
            addBlank(type);
          }
          lambdas.addFactories(type);
        });
  }

  private void copy(ClassBuilder type, ClassElement element) {
    switch (element) {
      case MethodModel method ->
          type.transformMethod(
              method,
              (copy, part) -> {
                if (part instanceof CodeAttribute body) {
                  copy.withCode(code -> rewrite(method, body, code));
                } else {
                  copy.with(part);
                }
              });
      // A copy's fields are set after it is made, which reflection refuses for a record's.
      case FieldModel field when !field.flags().has(AccessFlag.STATIC) ->
          type.transformField(
              field,
              (copy, part) -> {
                if (part instanceof AccessFlags flags) {
                  copy.withFlags(flags.flagsMask() & ~ACC_FINAL);
                } else {
                  copy.with(part);
                }
              });
      // Guards name classes, as older files cannot.
      case ClassFileVersion version when version.majorVersion() < ClassFile.JAVA_5_VERSION ->
          type.withVersion(ClassFile.JAVA_5_VERSION, 0);
      default -> type.with(element);
    }
  }

  private void rewrite(MethodModel method, CodeAttribute body, CodeBuilder code) {
    if (method.methodName().equalsString(CLASS_INIT_NAME)) {
      takeMastersStatics(code);
    }
    new MethodRewriter(this, method, body, code).write();
  }

  private void emptyInitialiser(CodeBuilder code) {
    takeMastersStatics(code);
    Calls.call(code.loadConstant(self), "initialised");
    code.return_();
  }

  /** Only the master runs an initialiser. A worker sets the fields to the master's values. */
  private void takeMastersStatics(CodeBuilder code) {
    Label own = code.newLabel();
    Calls.call(code.loadConstant(self), "initialising");
    code.dup().ifnull(own);
    for (FieldModel field : model.fields()) {
      boolean constant =
          field.flags().has(AccessFlag.FINAL)
              && field.findAttribute(Attributes.constantValue()).isPresent();
      if (field.flags().has(AccessFlag.STATIC) && !constant) {
        ClassDesc type = field.fieldTypeSymbol();
        Calls.call(code.dup().loadConstant(field.fieldName().stringValue()), "staticValue");
        unbox(code, type).putstatic(self, field.fieldName().stringValue(), type);
      }
    }
    code.pop().return_().labelBinding(own).pop();
  }

  private static CodeBuilder unbox(CodeBuilder code, ClassDesc type) {
    if (!type.isPrimitive()) {
      return code.checkcast(type);
    }
    Class<?> primitive = Class.forPrimitiveName(type.displayName());
    ClassDesc box = Calls.describe(MethodType.methodType(primitive).wrap().returnType());
    return code.checkcast(box)
        .invokevirtual(box, type.displayName() + "Value", MethodTypeDesc.of(type));
  }

  /** Adds a way to make an instance without running any of the program's code. */
  private void addBlank(ClassBuilder type) {
    String parent = Classes.superclassOf(model);
    boolean keepsHash =
        parent.matches("java/lang/(Object|Number)")
            && model.methods().stream().noneMatch(ClassRewriter::isHashCode);
    type.withMethodBody(
        INIT_NAME,
        FROM_BLANK,
        ACC_PROTECTED | ACC_SYNTHETIC,
        code -> construct(code, parent, keepsHash));
    if (!model.flags().has(AccessFlag.ABSTRACT)) {
      type.withMethodBody(
          Blank.FACTORY,
          MethodTypeDesc.of(CD_Object, BLANK),
          ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
          code ->
              code.new_(self).dup().aload(0).invokespecial(self, INIT_NAME, FROM_BLANK).areturn());
    }
    if (keepsHash) {
      type.withField(Blank.HASH, CD_int, ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC);
      type.withMethodBody("hashCode", TO_INT, ACC_PUBLIC | ACC_SYNTHETIC, this::hashCode);
    }
  }

  private static boolean isHashCode(MethodModel method) {
    return method.methodName().equalsString("hashCode") && method.methodTypeSymbol().equals(TO_INT);
  }

  private void construct(CodeBuilder code, String parent, boolean keepsHash) {
    ClassDesc above = ClassDesc.ofInternalName(parent);
    code.aload(0);
    if (parent.equals("java/lang/Enum")) {
      code.aload(1).invokevirtual(BLANK, "name", MethodTypeDesc.of(CD_String));
      code.aload(1).invokevirtual(BLANK, "ordinal", TO_INT);
      code.invokespecial(above, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String, CD_int));
    } else if (parent.startsWith("java/")) {
      code.invokespecial(above, INIT_NAME, MTD_void);
    } else {
      code.aload(1).invokespecial(above, INIT_NAME, FROM_BLANK);
    }
    if (keepsHash) {
      code.aload(0)
          .aload(1)
          .invokevirtual(BLANK, "hash", TO_INT)
          .putfield(self, Blank.HASH, CD_int);
    }
    code.return_();
  }

  private void hashCode(CodeBuilder code) {
    Calls.call(code.aload(0).aload(0).getfield(self, Blank.HASH, CD_int), "identityHash");
    code.ireturn();
  }
}
