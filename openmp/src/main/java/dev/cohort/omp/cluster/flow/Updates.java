package dev.cohort.omp.cluster.flow;

import dev.cohort.omp.runtime.Reduction;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.reflect.AccessFlag;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bodies of {@code critical} and {@code atomic} that only update variables with operators
 * whose order does not matter, and learn nothing of their values. Nodes can run those at once, each
 * on its own copies, and add up afterwards.
 */
public final class Updates {
  private static final String MEMBER = "dev/cohort/omp/runtime/Member";

  private static final Set<TypeKind> NUMBERS =
      EnumSet.of(TypeKind.INT, TypeKind.LONG, TypeKind.FLOAT, TypeKind.DOUBLE);

  private static final Set<Opcode.Kind> HARMLESS =
      EnumSet.of(
          Opcode.Kind.LOAD,
          Opcode.Kind.STORE,
          Opcode.Kind.INCREMENT,
          Opcode.Kind.BRANCH,
          Opcode.Kind.ARRAY_LOAD,
          Opcode.Kind.STACK,
          Opcode.Kind.CONVERT,
          Opcode.Kind.OPERATOR,
          Opcode.Kind.CONSTANT,
          Opcode.Kind.TYPE_CHECK);

  private static final Map<String, Reduction> OPERATORS =
      Map.of(
          "ADD", Reduction.SUM,
          "SUB", Reduction.SUM,
          "MUL", Reduction.PRODUCT,
          "AND", Reduction.AND,
          "OR", Reduction.OR,
          "XOR", Reduction.XOR);

  /** The positions of the calls that begin such bodies. */
  public final Set<Integer> entries = new HashSet<>();

  /** The operator of each store in them, by position. */
  public final Map<Integer, Reduction> stores = new HashMap<>();

  /** The positions of the multiplications that lead to a store, and which operand is the factor. */
  public final Map<Integer, Integer> factors = new HashMap<>();

  /** The positions of their other reads of numbers, which no other node may be updating. */
  public final Set<Integer> reads = new HashSet<>();

  private final Flow flow;
  private final Classes classes;

  /** Examines one method. */
  public Updates(Flow flow, Classes classes) {
    this.flow = flow;
    this.classes = classes;
    int entry = -1;
    for (int at = 0; at < flow.code.size(); at++) {
      if (flow.code.get(at) instanceof InvokeInstruction call
          && call.owner().asInternalName().equals(MEMBER)) {
        String name = call.name().stringValue();
        if (name.equals("unlock") && entry >= 0) {
          new Body(entry, at).examine();
        }
        entry = name.equals("critical") || name.equals("atomic") ? at : -1;
      }
    }
  }

  private final class Body {
    private final int start;
    private final int end;
    private final Map<Integer, Reduction> found = new HashMap<>();
    private final Map<Integer, Integer> foundFactors = new HashMap<>();

    /** The variables' old and new values, which must go nowhere else. */
    private final Set<Value> secrets = new HashSet<>();

    private final Set<String> updated = new HashSet<>();

    Body(int start, int end) {
      this.start = start;
      this.end = end;
    }

    void examine() {
      for (int at = start + 1; at < end; at++) {
        if (flow.code.get(at) instanceof Instruction instruction && !allows(at, instruction)) {
          return;
        }
      }
      Set<Integer> otherReads = new HashSet<>();
      for (int at = start + 1; at < end; at++) {
        CodeElement element = flow.code.get(at);
        Value read = isRead(element) ? variable(at) : null;
        boolean copies = element instanceof StackInstruction || element instanceof StoreInstruction;
        if (copies && flow.operands(at).stream().anyMatch(secrets::contains)) {
          return;
        }
        if (read != null && !secrets.contains(read)) {
          if (updated.contains(container(read))) {
            return;
          }
          otherReads.add(at);
        }
      }
      if (!found.isEmpty()) {
        entries.add(start);
        stores.putAll(found);
        factors.putAll(foundFactors);
        reads.addAll(otherReads);
      }
    }

    private boolean allows(int at, Instruction instruction) {
      if (!flow.isKnown(at) || flow.targets(at).stream().anyMatch(to -> to < start || to > end)) {
        return false;
      }
      return switch (instruction) {
        case ArrayStoreInstruction store -> isUpdate(at, store.typeKind());
        case FieldInstruction access ->
            classes.field(access) != null
                && !classes.has(access, AccessFlag.VOLATILE)
                && (access.opcode().name().startsWith("GET")
                    || isUpdate(at, TypeKind.from(access.typeSymbol())));
        case InvokeInstruction call -> call.owner().asInternalName().equals("java/lang/Math");
        default -> HARMLESS.contains(instruction.opcode().kind());
      };
    }

    private boolean isUpdate(int at, TypeKind type) {
      Value variable = variable(at);
      Value value = flow.operands(at).getLast();
      Reduction operator = operatorOf(value);
      boolean combines = operator != null && includes(value, operator, variable);
      if (combines && operator == Reduction.PRODUCT) {
        combines = notesFactor(at, (Value.Arithmetic) value, variable);
      }
      operator = combines ? operator : extreme(at, value, variable);
      if (operator == null || !NUMBERS.contains(type)) {
        return false;
      }
      found.put(at, operator);
      updated.add(container(variable));
      return true;
    }

    /** A product cannot be taken apart afterwards, so the one factor is noted as it is used. */
    private boolean notesFactor(int store, Value.Arithmetic product, Value variable) {
      boolean leftIsOld = secrets.contains(product.left()) && isSame(product.left(), variable);
      foundFactors.put(store - 1, leftIsOld ? 1 : 0);
      return (leftIsOld || (secrets.contains(product.right()) && isSame(product.right(), variable)))
          && flow.code.get(store - 1) instanceof Instruction last
          && last.opcode() == product.operator();
    }

    /** Returns whether a value is the variable's, combined with others by one operator. */
    private boolean includes(Value value, Reduction operator, Value variable) {
      List<Value> terms =
          switch (value) {
            case Value.Arithmetic it when operatorOf(it) == operator ->
                it.operator().name().endsWith("SUB")
                    ? List.of(it.left())
                    : List.of(it.left(), it.right());
            case Value.Extreme it when operatorOf(it) == operator -> List.of(it.left(), it.right());
            default -> List.of();
          };
      boolean does =
          isSame(value, variable)
              || terms.stream().anyMatch(term -> includes(term, operator, variable));
      if (does) {
        secrets.add(value);
      }
      return does;
    }

    /** Returns whether a value is what the variable holds just before the store to it. */
    private boolean isSame(Value value, Value variable) {
      int read = positionOf(value);
      int store = positionOf(variable);
      return read > start
          && value.form().equals(variable.form())
          && found.keySet().stream().noneMatch(other -> read < other && other < store);
    }

    /** Recognises {@code if (v > x) x = v}, in any direction. */
    private @Nullable Reduction extreme(int store, Value value, Value variable) {
      int test = store - 1;
      while (test > start && flow.targets(test).isEmpty() && !found.containsKey(test)) {
        test--;
      }
      if (!(flow.code.get(test) instanceof BranchInstruction skip)
          || flow.positionOf(skip.target()) != store + 1
          || isEntered(test, store)) {
        return null;
      }
      List<Value> compared = flow.operands(test);
      if (compared.size() == 1
          && compared.getFirst() instanceof Value.Arithmetic comparison
          && comparison.operator().name().contains("CMP")) {
        secrets.add(comparison);
        compared = List.of(comparison.left(), comparison.right());
      }
      String jump = skip.opcode().name();
      boolean storesIfGreater = jump.endsWith("LE") || jump.endsWith("LT");
      if (compared.size() != 2
          || !(storesIfGreater || jump.endsWith("GE") || jump.endsWith("GT"))) {
        return null;
      }
      for (int old = 0; old < 2; old++) {
        if (isSame(compared.get(old), variable)
            && compared.get(1 - old).form().equals(value.form())) {
          secrets.add(compared.get(old));
          return storesIfGreater == (old == 1) ? Reduction.MAX : Reduction.MIN;
        }
      }
      return null;
    }

    /** Returns whether code between a test and a store does more, or can be reached otherwise. */
    private boolean isEntered(int test, int store) {
      for (int at = start; at < end; at++) {
        Opcode.Kind kind = flow.code.get(at) instanceof Instruction it ? it.opcode().kind() : null;
        boolean assigns = kind == Opcode.Kind.STORE || kind == Opcode.Kind.INCREMENT;
        if ((assigns && test < at && at < store)
            || flow.targets(at).stream().anyMatch(to -> test < to && to <= store)) {
          return true;
        }
      }
      return false;
    }
  }

  private boolean isRead(CodeElement element) {
    return switch (element) {
      case ArrayLoadInstruction load -> NUMBERS.contains(load.typeKind());
      case FieldInstruction access ->
          access.opcode().name().startsWith("GET")
              && NUMBERS.contains(TypeKind.from(access.typeSymbol()))
              && !classes.has(access, AccessFlag.FINAL);
      default -> false;
    };
  }

  /** Returns what reading the field or element that an instruction accesses would give. */
  private Value variable(int at) {
    List<Value> in = flow.operands(at);
    return switch (flow.code.get(at)) {
      case FieldInstruction access ->
          new Value.Field(at, access, access.opcode().name().endsWith("FIELD") ? in.get(0) : null);
      case ArrayLoadInstruction load ->
          new Value.Element(at, load.typeKind(), in.get(0), in.get(1));
      case CodeElement store ->
          new Value.Element(at, ((ArrayStoreInstruction) store).typeKind(), in.get(0), in.get(1));
    };
  }

  private static int positionOf(Value value) {
    return switch (value) {
      case Value.Field field -> field.at();
      case Value.Element element -> element.at();
      default -> -1;
    };
  }

  private static String container(Value variable) {
    return variable instanceof Value.Element element ? element.array().form() : variable.form();
  }

  private static @Nullable Reduction operatorOf(Value value) {
    return switch (value) {
      case Value.Arithmetic it -> OPERATORS.get(it.operator().name().substring(1));
      case Value.Extreme it -> it.greatest() ? Reduction.MAX : Reduction.MIN;
      default -> null;
    };
  }
}
