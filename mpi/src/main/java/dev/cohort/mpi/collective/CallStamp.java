package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.Operator;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Signature;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.plan.Plan;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The signature that every message of a collective call carries, from which a rank that disagrees
 * can tell what the call was.
 *
 * <pre>
 * | cut and root, or counts, and a mixed type's hash: 18 bits | operator or purpose: 5 | collective: 5 | element: 4 |
 * </pre>
 */
public final class CallStamp {
  private static final int FIELD_BITS = Signature.OPERATION_BITS / 2;
  private static final int FIELD = (1 << FIELD_BITS) - 1;
  private static final int CUT_SHIFT = Signature.OPERATION_BITS + Signature.ROOT_BITS;

  /** The first code above those of the operators. */
  private static final int PURPOSES = 16;

  /** This purpose's code serves all later ones too, which differ where the root would be. */
  @SuppressWarnings("EnumOrdinal")
  private static final int LAST_CODE = Purpose.DUPLICATE.ordinal();

  private CallStamp() {}

  /** Stamps a call whose blocks have a {@code TypeMap.signature}. */
  @SuppressWarnings("EnumOrdinal") // Ranks that talk have the same version.
  static int of(Call call, @Nullable Reducer reducer, Purpose purpose, int type) {
    int code = Math.min(purpose.ordinal(), LAST_CODE);
    int operator = reducer == null ? PURPOSES + code : reducer.id();
    int operation = operator << FIELD_BITS | (1 + call.collective().ordinal());
    int detail = sharesCounts(call) ? hash(call.receiveBytes()) : root(call);
    return join(operation, detail + purpose.ordinal() - code, type);
  }

  /** Stamps a message with its {@link Plan#cuts cut}. */
  static int withCut(int stamp, int cut) {
    return stamp ^ Signature.of(cut << CUT_SHIFT, 0);
  }

  /** Stamps one block of a call, after some empty ones between the same two ranks. */
  static int forBlock(int stamp, Call call, int type, int skipped) {
    return join(operation(stamp), root(call) + skipped, type);
  }

  private static int join(int operation, int detail, int type) {
    int upper = detail ^ Signature.call(type);
    return Signature.of(upper << Signature.OPERATION_BITS | operation, Signature.element(type));
  }

  private static int root(Call call) {
    return call.root() == Call.THIS_RANK ? call.rank() : call.root();
  }

  /** These calls move several blocks at once, whose sizes could differ and yet add up alike. */
  private static boolean sharesCounts(Call call) {
    return call.remoteSize() == 0
        && (call.collective() == Collective.ALL_GATHERV
            || call.collective() == Collective.REDUCE_SCATTER);
  }

  private static int hash(List<Long> counts) {
    long hash = 0;
    for (long count : counts) {
      hash = (hash ^ hash >>> Integer.SIZE ^ count) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> Integer.SIZE);
  }

  private static int withoutCut(int signature) {
    return Signature.call(signature) & ((1 << CUT_SHIFT) - 1);
  }

  private static int operation(int signature) {
    return Signature.call(signature) & ((1 << Signature.OPERATION_BITS) - 1);
  }

  @SuppressWarnings("EnumOrdinal")
  private static Collective collective(int signature) {
    return Collective.values()[(operation(signature) & FIELD) - 1];
  }

  static boolean hasUsersOperator(int signature) {
    int operator = operation(signature) >> FIELD_BITS;
    return isCall(signature) && operator >= Operator.values().length && operator < PURPOSES;
  }

  /** Returns whether a signature is a call's, and not the news of a failure. */
  public static boolean isCall(int signature) {
    return (Signature.call(signature) & FIELD) != 0;
  }

  /** Drops what may differ between the messages of calls that agree, such as the type. */
  public static int withoutType(int signature) {
    boolean byEdge = isCall(signature) && collective(signature).amongNeighbors();
    return Signature.of(byEdge ? operation(signature) : withoutCut(signature), 0);
  }

  /** Returns a text such as {@code reduce(double, SUM, root 0)}. */
  @SuppressWarnings("EnumOrdinal")
  public static String describe(int signature) {
    if (!isCall(signature)) {
      return "a call that has failed";
    }
    int call = Signature.call(signature);
    Collective collective = collective(signature);
    int operator = call >> FIELD_BITS & FIELD;
    int element = Signature.element(signature);
    int upper = withoutCut(signature) >> Signature.OPERATION_BITS;
    int code = Math.max(operator - PURPOSES, 0);
    Purpose purpose = Purpose.values()[code == LAST_CODE ? code + upper : code];
    if (purpose.namesCall()) {
      return purpose.text + (purpose == Purpose.REDUCE_OBJECTS ? "(root " + upper + ")" : "()");
    }
    var text = new StringJoiner(", ", methodName(collective) + "(", ")");
    if (purpose != Purpose.DATA) {
      text.add(purpose.text);
    } else if (element != 0) {
      text.add(TypeMap.elementName(element));
    }
    if (operator < PURPOSES) {
      Operator[] predefined = Operator.values();
      text.add(
          operator < predefined.length
              ? predefined[operator].name()
              : operator == predefined.length
                  ? "a user's operator"
                  : "a user's commutative operator");
    }
    if (element == TypeMap.MIXED_ELEMENT) {
      text.add((collective.hasRoot() ? "type and root #" : "type #") + Integer.toHexString(upper));
    } else if (collective.hasRoot()) {
      text.add("root " + upper);
    } else if (upper != 0) {
      text.add("counts #" + Integer.toHexString(upper));
    }
    return text.toString();
  }

  private static String methodName(Collective collective) {
    var name = new StringBuilder();
    for (String word : collective.name().split("_", -1)) {
      String lower = word.toLowerCase(Locale.ROOT);
      name.append(name.isEmpty() ? lower : word.charAt(0) + lower.substring(1));
    }
    return name.toString();
  }
}
