package dev.cohort.omp.cluster.flow;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Finds the static initialisers whose time does not matter: they read nothing that can change, and
 * change nothing but their own class. The master runs those before a region that might need them.
 */
public final class Initialisers {
  private static final int MOST_METHODS = 500;

  private static final Pattern PURE_LIBRARY =
      Pattern.compile(
          "\\[.*|java/lang/(System\\.(arraycopy|lineSeparator)|Class\\.(desiredAssertionStatus"
              + "|getName|getSimpleName)|(?!System|Runtime|Thread\\.|Process|Class|IO\\.)\\w+\\..*)"
              + "|java/math/.*|java/util/(?!Timer|Locale|TimeZone|Scanner|ServiceLoader)"
              + "((function|stream|random|regex|concurrent/atomic)/)?[\\w$]+\\..*"
              + "|java/util/concurrent/(Concurrent|locks/).*"
              + "|dev/cohort/omp/(Omp(Nest)?Lock\\.<init>|runtime/OmpRuntime(\\$PerThread)?\\."
              + "(<init>|cell))");

  /** The methods that a library may call on any object that it is given. */
  private static final Set<String> CALLED_BACK = Set.of("toString", "hashCode", "equals");

  final Classes classes;

  private final Map<String, Boolean> pure = new ConcurrentHashMap<>();
  private final Set<String> surveyed = new HashSet<>();

  /** Judges the initialisers of a program. */
  public Initialisers(Classes classes) {
    this.classes = classes;
  }

  /** Returns the classes with harmless static state that one leads to, and that no call has had. */
  public List<String> harmlessBelow(String name) {
    List<String> found = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>(List.of(name));
    while (!open.isEmpty()) {
      String each = open.remove();
      ClassModel model = surveyed.add(each) ? classes.find(each) : null;
      if (model == null) {
        continue;
      }
      if (Classes.hasState(model) && isHarmless(each)) {
        found.add(each);
      }
      for (PoolEntry entry : model.constantPool()) {
        if (entry instanceof ClassEntry used) {
          open.add(used.asInternalName());
        }
      }
    }
    return found;
  }

  /** Returns whether a class may be initialised at any time, or has been. */
  boolean isHarmless(String name) {
    return classes.hasBegun(name) || pure.computeIfAbsent(name, _ -> new Walk().initialises(name));
  }

  /** Follows all that an initialiser may run. */
  private final class Walk {
    private final Set<ClassModel> own = new HashSet<>();
    private final Set<ClassModel> initialised = new HashSet<>();
    private final Set<MethodModel> methods = new HashSet<>();
    private final Set<String> made = new HashSet<>();
    private final Set<String> called = new HashSet<>(CALLED_BACK);

    boolean initialises(String name) {
      boolean isPure = uses(name);
      for (int before = -1; isPure && before < methods.size(); ) {
        before = methods.size();
        isPure = List.copyOf(made).stream().allMatch(this::dispatches);
      }
      return isPure;
    }

    /** Follows the initialisers that using a class starts. */
    private boolean uses(String name) {
      for (ClassModel model : classes.lineage(name)) {
        MethodModel initialiser = Classes.initialiserOf(model);
        if (!classes.hasBegun(Classes.nameOf(model)) && initialised.add(model)) {
          // Only the first class's fields are sure not to have been set by the time of its use.
          if (own.isEmpty()) {
            own.add(model);
          }
          if (initialiser != null && !runs(initialiser)) {
            return false;
          }
        }
      }
      return true;
    }

    /** Follows the methods that may be called on an instance that has been made. */
    private boolean dispatches(String name) {
      List<ClassModel> lineage = classes.lineage(name);
      boolean open =
          !classes.libraryAncestor(name).matches("java/lang/(Object|Record|Enum)")
              || lineage.stream()
                  .flatMap(model -> model.interfaces().stream())
                  .anyMatch(each -> classes.find(each.asInternalName()) == null);
      return lineage.stream()
          .flatMap(model -> model.methods().stream())
          .filter(method -> !method.flags().has(AccessFlag.STATIC))
          .filter(
              method ->
                  called.contains(method.methodName().stringValue())
                      || (open && method.flags().has(AccessFlag.PUBLIC)))
          .allMatch(this::runs);
    }

    private boolean runs(MethodModel method) {
      if (!methods.add(method)) {
        return true;
      }
      return methods.size() <= MOST_METHODS
          && !method.flags().has(AccessFlag.NATIVE)
          && Classes.codeOf(method).stream().allMatch(element -> allows(element, method));
    }

    private boolean allows(CodeElement element, MethodModel in) {
      return switch (element) {
        case FieldInstruction access -> allows(access, in);
        case InvokeInstruction call ->
            calls(
                call.owner().asInternalName(),
                call.name().stringValue(),
                call.type().stringValue());
        case InvokeDynamicInstruction call -> call.bootstrapArgs().stream().allMatch(this::links);
        case NewObjectInstruction creation -> makes(creation.className().asInternalName());
        default -> true;
      };
    }

    private boolean allows(FieldInstruction access, MethodModel in) {
      FieldModel field = classes.field(access);
      if (field == null) {
        return !access.owner().asInternalName().equals("java/lang/System");
      }
      ClassModel declarer = field.parent().orElseThrow();
      boolean isFinal = field.flags().has(AccessFlag.FINAL);
      if (!field.flags().has(AccessFlag.STATIC)) {
        // The only objects that it can reach and has not made are other enums' constants.
        return (isFinal && isImmutable(access))
            || !declarer.flags().has(AccessFlag.ENUM)
            || own.contains(declarer)
            || in.methodName().equalsString("<init>");
      }
      boolean initialisesIt =
          in.methodName().equalsString("<clinit>") && in.parent().orElseThrow() == declarer;
      boolean constant =
          access.opcode() == Opcode.GETSTATIC
              && isFinal
              && (isImmutable(access) || field.flags().has(AccessFlag.SYNTHETIC));
      return own.contains(declarer)
          || initialisesIt
          || (constant && uses(Classes.nameOf(declarer)));
    }

    private boolean isImmutable(FieldInstruction access) {
      String type = access.type().stringValue();
      ClassModel model = type.startsWith("L") ? classes.find(internalName(type)) : null;
      return access.typeSymbol().isPrimitive()
          || access.typeSymbol().equals(ConstantDescs.CD_String)
          || (model != null && model.flags().has(AccessFlag.ENUM));
    }

    private boolean links(ConstantDesc argument) {
      if (!(argument instanceof DirectMethodHandleDesc handle)
          || !handle.lookupDescriptor().startsWith("(")) {
        return true;
      }
      String owner = internalName(handle.owner().descriptorString());
      return (!handle.methodName().equals("<init>") || makes(owner))
          && calls(owner, handle.methodName(), handle.lookupDescriptor());
    }

    private boolean makes(String name) {
      made.add(name);
      return uses(name);
    }

    private boolean calls(String owner, String name, String type) {
      if (!name.equals("<init>")) {
        called.add(name);
      }
      ClassModel named = classes.find(owner);
      if (named != null && named.flags().has(AccessFlag.ENUM)) {
        // Its constants may have bodies.
        named.findAttribute(Attributes.permittedSubclasses()).stream()
            .flatMap(permitted -> permitted.permittedSubclasses().stream())
            .forEach(body -> made.add(body.asInternalName()));
      }
      MethodModel callee = classes.method(owner, name, type);
      return callee != null
          ? uses(owner) && runs(callee)
          : PURE_LIBRARY.matcher(classes.libraryAncestor(owner) + "." + name).matches();
    }
  }

  /** Returns the internal name of a class or an array, given its descriptor. */
  private static String internalName(String descriptor) {
    return descriptor.startsWith("L")
        ? descriptor.substring(1, descriptor.length() - 1)
        : descriptor;
  }
}
