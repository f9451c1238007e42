package dev.cohort.omp.cluster.flow;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The program's class files, by internal name: all on the class path but Cohort's own. Any other
 * class is a library's, and has no guards.
 */
public final class Classes {
  private static final Pattern COHORT = Pattern.compile("dev/cohort/(mpi|omp|launcher)/.*");

  private final ClassLoader source;
  private final Set<String> modulePackages = new HashSet<>();
  private final Map<String, Optional<ClassModel>> models = new ConcurrentHashMap<>();
  private final Set<String> begun = ConcurrentHashMap.newKeySet();

  /** Reads class files as a loader's resources. */
  public Classes(ClassLoader source) {
    this.source = source;
    ModuleLayer.boot().modules().forEach(module -> modulePackages.addAll(module.getPackages()));
  }

  /** Returns a class of the program, or null. */
  public @Nullable ClassModel find(String name) {
    return models.computeIfAbsent(name, this::read).orElse(null);
  }

  private Optional<ClassModel> read(String name) {
    String inPackage = name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.');
    if (name.startsWith("[")
        || modulePackages.contains(inPackage)
        || COHORT.matcher(name).matches()) {
      return Optional.empty();
    }
    try (InputStream in = source.getResourceAsStream(name + ".class")) {
      return in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notes that a class's initialiser has begun, so that no later use can start it. */
  public void begin(String name) {
    begun.add(name);
  }

  boolean hasBegun(String name) {
    return begun.contains(name);
  }

  /** Returns a class and the program's classes and interfaces above it, superclasses first. */
  List<ClassModel> lineage(String name) {
    List<ClassModel> all = new ArrayList<>();
    for (ClassModel each = find(name); each != null; each = find(superclassOf(each))) {
      all.add(each);
    }
    for (int i = 0; i < all.size(); i++) {
      for (ClassEntry entry : all.get(i).interfaces()) {
        ClassModel model = find(entry.asInternalName());
        if (model != null && !all.contains(model)) {
          all.add(model);
        }
      }
    }
    return all;
  }

  /** Returns the nearest class that is not the program's, from a class upwards. */
  public String libraryAncestor(String name) {
    ClassModel model = find(name);
    return model == null ? name : libraryAncestor(superclassOf(model));
  }

  /** Returns the program's field that an instruction means, or null. */
  public @Nullable FieldModel field(FieldInstruction access) {
    for (ClassModel model : lineage(access.owner().asInternalName())) {
      for (FieldModel field : model.fields()) {
        if (field.fieldName().equalsString(access.name().stringValue())) {
          return field;
        }
      }
    }
    return null;
  }

  /** Returns whether an instruction means a field of the program that has a flag. */
  public boolean has(FieldInstruction access, AccessFlag flag) {
    FieldModel field = field(access);
    return field != null && field.flags().has(flag);
  }

  /** Returns the program's method that a class declares or inherits, or null. */
  public @Nullable MethodModel method(String owner, String name, String type) {
    for (ClassModel model : lineage(owner)) {
      for (MethodModel method : model.methods()) {
        if (method.methodName().equalsString(name) && method.methodType().equalsString(type)) {
          return method;
        }
      }
    }
    return null;
  }

  /** Returns a class's own initialiser, or null. */
  public static @Nullable MethodModel initialiserOf(ClassModel model) {
    return model.methods().stream()
        .filter(method -> method.methodName().equalsString("<clinit>"))
        .findAny()
        .orElse(null);
  }

  /** Returns whether a class has an initialiser, or static fields that are not constants. */
  public static boolean hasState(ClassModel model) {
    return initialiserOf(model) != null
        || model.fields().stream()
            .anyMatch(
                field ->
                    field.flags().has(AccessFlag.STATIC) && !field.flags().has(AccessFlag.FINAL));
  }

  public static String nameOf(ClassModel model) {
    return model.thisClass().asInternalName();
  }

  public static String superclassOf(ClassModel model) {
    return model.superclass().map(ClassEntry::asInternalName).orElse("java/lang/Object");
  }

  /** Returns whether an instruction makes a lambda or a method reference. */
  public static boolean isLambda(InvokeDynamicInstruction call) {
    return call.bootstrapMethod().owner().displayName().equals("LambdaMetafactory");
  }

  public static List<CodeElement> codeOf(MethodModel method) {
    return method.code().map(code -> code.elementList()).orElse(List.of());
  }
}
