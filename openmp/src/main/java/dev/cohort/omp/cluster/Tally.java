package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.runtime.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one node has done to one variable under a {@code critical} that only updates. */
final class Tally {
  private static final Reduction[] OPERATORS = Reduction.values();

  final int node;

  /** Null if the node has used several. */
  @Nullable Reduction operator;

  boolean atHome;

  /** The bits of the variable before the node's first update, and after its last. */
  long before;

  long after;

  /** The bits of a long or double: the product of the node's factors. */
  long factor;

  Tally(int node, @Nullable Reduction operator) {
    this.node = node;
    this.operator = operator;
  }

  static Tally read(int node, In in) {
    Tally tally = new Tally(node, in.getBoolean() ? in.getEnum(OPERATORS) : null);
    tally.atHome = in.getBoolean();
    tally.before = in.getLong();
    tally.after = in.getLong();
    tally.factor = in.getLong();
    return tally;
  }

  void write(Out out) {
    out.putBoolean(operator != null);
    if (operator != null) {
      out.putEnum(operator);
    }
    out.putBoolean(atHome).putLong(before).putLong(after).putLong(factor);
  }

  void multiply(Elements type, long by) {
    factor = isReal(type) ? Double.doubleToRawLongBits(real(factor) * real(by)) : factor * by;
  }

  /** Returns the bits of another node's result, with this node's updates on top. */
  long addTo(long total, Elements type) {
    Reduction op = Objects.requireNonNull(operator);
    if (!isReal(type)) {
      long own =
          switch (op) {
            case SUM -> after - before;
            case XOR -> after ^ before;
            case PRODUCT -> factor;
            case MIN, MAX, AND, OR -> after;
          };
      return Elements.bitsOf(type.box(op.apply(total, own)));
    }
    double start = value(before, type);
    double own = op == Reduction.PRODUCT ? real(factor) : value(after, type);
    if (op == Reduction.SUM && Double.isFinite(start)) {
      own -= start;
    }
    double result = op.apply(value(total, type), own);
    return type == Elements.FLOAT
        ? Float.floatToRawIntBits((float) result)
        : Double.doubleToRawLongBits(result);
  }

  private static boolean isReal(Elements type) {
    return type == Elements.FLOAT || type == Elements.DOUBLE;
  }

  private static double real(long bits) {
    return Double.longBitsToDouble(bits);
  }

  private static double value(long bits, Elements type) {
    return ((Number) type.box(bits)).doubleValue();
  }
}
