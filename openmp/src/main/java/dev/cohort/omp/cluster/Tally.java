package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.runtime.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one node has done to one variable under a {@code critical} that only updates. */
final class Tally implements Comparable<Tally> {
  private static final Reduction[] OPERATORS = Reduction.values();

  final int node;

  /** The variable, as the nodes know it. A cell of -1 is all of an array. */
  final long holder;

  final int cell;

  /** Whether the bodies have just read it, so that the rest means nothing. */
  boolean onlyReads;

  /** Null if the node has used several. */
  @Nullable Reduction operator;

  boolean atHome;

  /** The bits of the variable before the node's first update, and after its last. */
  long before;

  long after;

  /** The bits of a long or double: the product of the node's factors. */
  long factor;

  Tally(int node, long holder, int cell) {
    this.node = node;
    this.holder = holder;
    this.cell = cell;
  }

  static Tally read(int node, In in) {
    Tally tally = new Tally(node, in.getLong(), in.getInt());
    tally.onlyReads = in.getBoolean();
    tally.operator = in.getBoolean() ? in.getEnum(OPERATORS) : null;
    tally.atHome = in.getBoolean();
    tally.before = in.getLong();
    tally.after = in.getLong();
    tally.factor = tally.operator == Reduction.PRODUCT ? in.getLong() : 0;
    return tally;
  }

  void write(Out out) {
    out.putLong(holder).putInt(cell).putBoolean(onlyReads).putBoolean(operator != null);
    if (operator != null) {
      out.putEnum(operator);
    }
    out.putBoolean(atHome).putLong(before).putLong(after);
    if (operator == Reduction.PRODUCT) {
      out.putLong(factor);
    }
  }

  /** Orders by variable. */
  @Override
  public int compareTo(Tally other) {
    return holder != other.holder
        ? Long.compare(holder, other.holder)
        : Integer.compare(cell, other.cell);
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
    return type == Elements.FLOAT ? Float.intBitsToFloat((int) bits) : real(bits);
  }
}
