package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.Operator;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Signature;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Collective;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The signature that every message of a collective call carries, from which a rank that disagrees
 * can tell what the call was.
 *
 * <pre>
 * | root, mixed with the hash of a mixed type: 18 bits | operator or purpose: 5 | collective: 5 | element: 4 |
 * </pre>
 */
public final class CallStamp {
  private static final int FIELD_BITS = Signature.OPERATION_BITS / 2;
  private static final int FIELD = (1 << FIELD_BITS) - 1;

  /** The first code above those of the operators. */
  private static final int PURPOSES = 16;

  private CallStamp() {}

  /** Stamps a call whose blocks have a {@code TypeMap.signature}. */
  @SuppressWarnings("EnumOrdinal") // Ranks that talk have the same version.
  static int of(Call call, @Nullable Reducer reducer, Purpose purpose, int type) {
    int operator = reducer == null ? PURPOSES + purpose.ordinal() : reducer.id();
    int root = call.root() == Call.THIS_RANK ? call.rank() : call.root();
    int upper = root ^ Signature.call(type);
    int operation = operator << FIELD_BITS | (1 + call.collective().ordinal());
    return Signature.of(upper << Signature.OPERATION_BITS | operation, Signature.element(type));
  }

  /** Returns whether a signature is a call's, and not the news of a failure. */
  public static boolean isCall(int signature) {
    return (Signature.call(signature) & FIELD) != 0;
  }

  /** Drops the type, in which calls that agree may differ, since bytes match any. */
  public static int withoutType(int signature) {
    return Signature.of(Signature.call(signature), 0);
  }

  /** Returns a text such as {@code reduce(double, SUM, root 0)}. */
  @SuppressWarnings("EnumOrdinal")
  public static String describe(int signature) {
    if (!isCall(signature)) {
      return "a call that has failed";
    }
    int call = Signature.call(signature);
    Collective collective = Collective.values()[(call & FIELD) - 1];
    int operator = call >> FIELD_BITS & FIELD;
    int element = Signature.element(signature);
    int upper = call >> Signature.OPERATION_BITS;
    var text = new StringJoiner(", ", methodName(collective) + "(", ")");
    if (operator > PURPOSES) {
      text.add(Purpose.values()[operator - PURPOSES].text);
    } else if (element != 0) {
      text.add(TypeMap.elementName(element));
    }
    if (operator < PURPOSES) {
      Operator[] predefined = Operator.values();
      text.add(operator < predefined.length ? predefined[operator].name() : "a user's operator");
    }
    if (element == TypeMap.MIXED_ELEMENT) {
      text.add((collective.hasRoot() ? "type and root #" : "type #") + Integer.toHexString(upper));
    } else if (collective.hasRoot()) {
      text.add("root " + upper);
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
