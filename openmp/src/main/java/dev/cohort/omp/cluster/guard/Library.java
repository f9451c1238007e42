package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.flow.Classes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Guards one call of code that has no guards of its own. A method that is known gets the ranges
 * that it uses. Any other may keep the arrays that it is given, so they are pinned for good.
 */
final class Library {
  private static final Pattern READS =
      Pattern.compile(
          "\\[.*\\.clone|java/util/(Arrays\\.(copyOf|copyOfRange|equals|hashCode|toString|compare.*"
              + "|mismatch|binarySearch|deep.*)|Objects\\.deepEquals|BitSet\\.valueOf"
              + "|Base64\\$\\w+\\.(encodeToString)|HexFormat\\.format.*|zip/\\w+\\.update)"
              + "|java/lang/(String\\.(<init>|valueOf|copyValueOf)|StringBu\\w+\\.(append|insert)"
              + "|reflect/Array\\.get(?!Length).*)|java/math/Big\\w+\\.<init>"
              + "|java/io/\\w+\\.(write.*|print.*)|java/nio/(\\w+Buffer\\.put|file/Files\\.write)"
              + "|java/security/MessageDigest\\.update|jdk/incubator/vector/\\w+\\.from\\w*Array");

  private static final Pattern WRITES =
      Pattern.compile(
          "java/util/(Arrays\\.(fill|sort|parallelSort|setAll|parallelSetAll|parallelPrefix)"
              + "|(random/)?\\w*Random\\w*\\.nextBytes|Base64\\$\\w+\\.(en|de)code)"
              + "|java/lang/(String\\w*\\.get(Chars|Bytes)|reflect/Array\\.set.*|System\\.arraycopy"
              + "|foreign/MemorySegment\\.copy|invoke/VarHandle\\..*)|java/io/\\w+\\.read.*"
              + "|java/nio/\\w+Buffer\\.get|java/security/(MessageDigest\\.digest|\\w+\\.nextBytes)"
              + "|java/awt/image/\\w+\\.[gs]et(RGB|Pixels|Samples)"
              + "|jdk/incubator/vector/\\w+\\.into\\w*Array");

  private static final Pattern KEEPS_READING =
      Pattern.compile(
          "java/util/(Arrays\\.(stream|spliterator)|stream/\\w+Stream\\.of)"
              + "|java/io/(ByteArrayInputStream|CharArrayReader)\\.<init>");

  /** They look for arrays in whatever they are given. */
  private static final Pattern REFLECTS =
      Pattern.compile(
          "java/util/(Arrays\\.deep.*|Objects\\.deepEquals)|java/io/Object\\w+\\.write(Object|Unshared)"
              + "|java/lang/(System\\.arraycopy|foreign/MemorySegment\\.copy|invoke/(Var|Method)Handle"
              + "s?\\..*|reflect/(Array\\.[gs]et(?!Length).*|Method\\.invoke|Constructor\\.newInstance))"
              + "|(sun|jdk/internal|dev/cohort/mpi)/.*");

  /** Those of them that stop at the array itself. */
  private static final Pattern SHALLOW =
      Pattern.compile(".*/(System|MemorySegment|VarHandle|Array)\\..*");

  /** The methods of {@link Guards} that must hear of other calls. */
  private static final Map<Pattern, String> HEARD =
      Map.of(
          Pattern.compile(
              "java/lang/Thread(\\$Builder.*)?\\.start.*|java/util/(Timer\\.<init>|concurrent/(\\w*"
                  + "(Executor|Service|Pool|Task|Action|Completer|Scope)\\w*\\.(execute|submit|fork"
                  + "|invoke|schedule).*|Complet\\w+\\.\\w+Async))|java/awt/EventQueue\\.invoke.*"
                  + "|javax/swing/Swing(Utilities\\.invoke.*|Worker\\.execute)"
                  + "|com/sun/net/httpserver/\\w+\\.start"),
          "startsThread",
          Pattern.compile("java/util/.*\\.parallel(Stream)?"),
          "startsParallelStream",
          Pattern.compile("java/lang/Runtime\\.addShutdownHook"),
          "addsShutdownHook",
          Pattern.compile(
              "java/lang/System\\.(set(Property|Properties|Out|Err|In)|clearProperty)"
                  + "|java/util/(Locale|TimeZone)\\.setDefault"),
          "changesSettings",
          Pattern.compile("java/lang/(IO\\.readln|System\\.console)"),
          "readsInput",
          Pattern.compile(
              "java/lang/invoke/VarHandle\\.(?!(get|set)$)(get|set|compare|weak).*"
                  + "|java/util/concurrent/atomic/\\w+FieldUpdater\\.(?!newUpdater).*"),
          "usesAtomics");

  private final InvokeInstruction call;
  private final String method;
  private final boolean isNative;

  /** The types of its operands, the receiver's too unless that is being constructed. */
  private final List<ClassDesc> operands = new ArrayList<>();

  private Library(InvokeInstruction call, String owner, boolean isNative) {
    this.call = call;
    this.isNative = isNative;
    method = owner + "." + call.name().stringValue();
    if (call.name().equalsString("clone") && call.owner().asSymbol().isArray()) {
      operands.add(call.owner().asSymbol());
    }
    operands.addAll(call.typeSymbol().parameterList());
  }

  /** Returns null if a call needs no guard. */
  static @Nullable Library of(InvokeInstruction call, Classes classes) {
    String owner = call.owner().asInternalName();
    MethodModel own = classes.method(owner, call.name().stringValue(), call.type().stringValue());
    boolean isNative = own != null && own.flags().has(AccessFlag.NATIVE);
    if ((own != null && !isNative) || owner.startsWith("dev/cohort/omp/")) {
      return null;
    }
    Library library = new Library(call, classes.libraryAncestor(owner), isNative);
    boolean matters =
        library.listener() != null
            || library.exits()
            || library.exposesArray()
            || library.operands.stream().anyMatch(library::mayHoldArrays);
    return matters ? library : null;
  }

  private @Nullable String listener() {
    return HEARD.entrySet().stream()
        .filter(each -> is(each.getKey()))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(null);
  }

  private boolean is(Pattern pattern) {
    return pattern.matcher(method).matches();
  }

  private boolean exits() {
    return method.equals("java/lang/System.exit") || method.equals("java/lang/Runtime.exit");
  }

  /** Returns whether the result is an array that the library goes on using. */
  private boolean exposesArray() {
    ClassDesc result = call.typeSymbol().returnType();
    return method.matches("java/nio/.*\\.array|java/awt/image/DataBuffer.*\\.get(Bank)?Data")
        && !result.isPrimitive();
  }

  private boolean mayHoldArrays(ClassDesc type) {
    ClassDesc element = type;
    while (element.isArray()) {
      element = element.componentType();
    }
    if (element.isPrimitive()) {
      return type.isArray();
    }
    return isNative || (element.equals(ConstantDescs.CD_Object) && is(REFLECTS));
  }

  /** Returns whether the result is a stream that reads an array whenever it runs. */
  boolean makesStream() {
    return is(KEEPS_READING)
        && call.typeSymbol().returnType().packageName().equals("java.util.stream");
  }

  /**
   * Writes the call with its guards.
   *
   * @param free the first of the unused variables, which is left holding what must be unpinned
   * @param where the file and line
   */
  void write(CodeBuilder code, int free, String where) {
    String listener = listener();
    if (listener != null) {
      Calls.call(code.loadConstant(where), listener);
    }
    if (exits()) {
      Calls.call(code.dup(), "exits");
    }
    TypeKind[] types = operands.stream().map(TypeKind::from).toArray(TypeKind[]::new);
    int[] slots = Calls.stash(code, free + 1, types);
    // A callback may run a region, whose barriers would take the rights away.
    boolean callsBack =
        operands.stream().anyMatch(type -> type.descriptorString().contains("java/util/function/"));
    boolean known = is(READS) || is(WRITES);
    code.aconst_null().astore(free);
    for (int i = 0; i < slots.length; i++) {
      if (!mayHoldArrays(operands.get(i))) {
        continue;
      }
      boolean writes =
          !is(READS) && !is(KEEPS_READING) && !(method.endsWith(".arraycopy") && i == 0);
      code.aload(slots[i]);
      if (known && !callsBack && isFlat(i)) {
        pushRange(code, i, slots);
        Calls.call(code, writes ? "useToWrite" : "useToRead");
      } else {
        code.loadConstant(writes ? 1 : 0).aload(free);
        Calls.call(code, "pin");
        code.astore(free);
      }
    }
    Calls.restore(code, slots, types);
    code.with(call);
    if (known) {
      Calls.call(code.aload(free), "unpin");
    }
    if (exposesArray()) {
      Calls.call(code.dup().iconst_1().aconst_null(), "pin");
      code.pop();
    }
  }

  private boolean isFlat(int operand) {
    ClassDesc type = operands.get(operand);
    return is(SHALLOW)
        || method.endsWith(".clone")
        || (type.isArray() && type.componentType().isPrimitive());
  }

  private void pushRange(CodeBuilder code, int array, int[] slots) {
    int after = operands.size() - array - 1;
    if (method.endsWith("System.arraycopy")) {
      Calls.call(code.iload(slots[array + 1]).iload(slots[4]), "counting");
    } else if (method.matches(
            "java/util/Arrays\\.(fill|sort|parallelSort|copyOfRange|binarySearch)")
        && after >= 2) {
      Calls.call(code.iload(slots[1]).iload(slots[2]), "until");
    } else if (method.equals("java/util/Arrays.copyOf")) {
      Calls.call(code.iconst_0().iload(slots[1]), "until");
    } else if (method.startsWith("jdk/incubator/vector/")
        && after >= 1
        && operands.get(array + 1).equals(ConstantDescs.CD_int)
        && operands.stream().filter(ClassDesc::isArray).count() == 1) {
      // No vector has more lanes than 2,048 bits have bytes.
      Calls.call(code.iload(slots[array + 1]).loadConstant(256), "counting");
    } else {
      code.loadConstant(Ranges.ALL);
    }
  }
}
