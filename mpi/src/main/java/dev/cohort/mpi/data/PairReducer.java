package dev.cohort.mpi.data;

import org.jspecify.annotations.Nullable;

/** MINLOC and MAXLOC: the value that MIN or MAX would give, with the lowest index that has it. */
final class PairReducer extends Reducer {
  private final boolean wantsMinimum;
  private final Primitive value;
  private final Primitive index;

  private PairReducer(Operator operator, Primitive value, Primitive index) {
    super(value.size + index.size, true, operator.id());
    this.wantsMinimum = operator == Operator.MINLOC;
    this.value = value;
    this.index = index;
  }

  /** Returns null unless the type is made of pairs. */
  static @Nullable PairReducer of(Operator operator, TypeMap type) {
    if (type.records != null && type.records.signature.elements() != 2) return null;
    Signature signature = type.signature;
    Primitive value = signature.primitive;
    Primitive index = value;
    if (signature.parts.size() == 2) {
      Signature first = signature.parts.getFirst();
      Signature second = signature.parts.getLast();
      value = first.repeats == 1 ? first.primitive : null;
      index = second.repeats == 1 ? second.primitive : null;
    }
    if (value == null || index == null || value == Primitive.BOOLEAN) return null;
    return index == value || index.isIntegral() ? new PairReducer(operator, value, index) : null;
  }

  @Override
  public void combine(
      Span left, long leftAt, Span right, long rightAt, Span into, long intoAt, long bytes) {
    for (long at = 0; at < bytes; at += unit()) {
      long a = left.packWord(leftAt + at, value.size);
      long b = right.packWord(rightAt + at, value.size);
      long i = left.packWord(leftAt + at + value.size, index.size);
      long j = right.packWord(rightAt + at + value.size, index.size);
      int order = preference(a, b);
      boolean leftWins = order != 0 ? order < 0 : compare(index, i, j) <= 0;
      into.unpackWord(intoAt + at, value.size, leftWins ? a : b);
      into.unpackWord(intoAt + at + value.size, index.size, leftWins ? i : j);
    }
  }

  /**
   * Is negative if the first value wins. NaN beats every number, as it does in Math.min and max.
   */
  private int preference(long a, long b) {
    int order = compare(value, a, b);
    boolean hasNan =
        value.isFloating() && (Double.isNaN(value.real(a)) || Double.isNaN(value.real(b)));
    return wantsMinimum && !hasNan ? order : -order;
  }

  private static int compare(Primitive type, long a, long b) {
    return type.isFloating()
        ? Double.compare(type.real(a), type.real(b))
        : Long.compare(type.extend(a), type.extend(b));
  }
}
