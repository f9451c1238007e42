package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;

/** A predefined operator on primitives. It brings the operands into the form that kernels take. */
final class PrimitiveReducer extends Reducer {

  final Operator operator;
  final Primitive type;

  PrimitiveReducer(Operator operator, Primitive type) {
    super(type.size, true, operator.id());
    this.operator = operator;
    this.type = type;
  }

  @Override
  public boolean takesWords() {
    return true;
  }

  @Override
  public long combine(long left, long right, int bytes) {
    if (type.size == Long.BYTES) {
      return Loops.apply(operator, type, left, right);
    }
    long result = 0;
    long mask = (1L << (Byte.SIZE * type.size)) - 1;
    for (int bit = 0; bit < Byte.SIZE * bytes; bit += Byte.SIZE * type.size) {
      long a = type.extend(left >>> bit & mask);
      long b = type.extend(right >>> bit & mask);
      result |= (Loops.apply(operator, type, a, b) & mask) << bit;
    }
    return result;
  }

  @Override
  public void combine(
      Span left, long leftAt, Span right, long rightAt, Span into, long intoAt, long bytes) {
    int size = type.size;
    if (bytes < (long) Kernel.MIN_ELEMENTS * size) {
      for (int done = 0; done < bytes; done += size) {
        long a = left.element(type, leftAt + done);
        long b = right.element(type, rightAt + done);
        into.setElement(type, intoAt + done, Loops.apply(operator, type, a, b));
      }
    } else if (left == into
        && leftAt == intoAt
        && bytes <= Operand.REACH
        && into.hasAddress(type, intoAt)
        && right.isArrayOf(type, rightAt)) {
      update(into, intoAt, right, rightAt, bytes);
    } else if (linesUp(left, leftAt, into, intoAt) || right.hasAddress(type, rightAt)) {
      combineInBulk(left, leftAt, right, rightAt, into, intoAt, bytes);
    } else { // These operators commute, bit for bit.
      combineInBulk(right, rightAt, left, leftAt, into, intoAt, bytes);
    }
  }

  private void update(Span into, long intoAt, Span array, long arrayAt, long bytes) {
    into.check(intoAt, bytes);
    array.check(arrayAt, bytes);
    long address = into.offsetOf(intoAt);
    Operand window = Operand.around((MemorySegment) into.storage(), address);
    Kernel.of(type, operator)
        .update(
            window,
            (int) (address - window.start()),
            array.storage(),
            (int) (array.offsetOf(arrayAt) >> type.shift),
            (int) (bytes >> type.shift));
  }

  /** Whatever is not yet in a kernel's form gets there in pieces that stay in the cache. */
  private void combineInBulk(
      Span first, long firstAt, Span second, long secondAt, Span into, long intoAt, long bytes) {
    first.check(firstAt, bytes);
    second.check(secondAt, bytes);
    into.check(intoAt, bytes);
    Kernel kernel = Kernel.of(type, operator);
    boolean firstReady = linesUp(first, firstAt, into, intoAt);
    boolean secondReady = second.hasAddress(type, secondAt);
    boolean intoReady = into.isArrayOf(type, intoAt);
    Span result = intoReady ? into : Workspace.current().array(type);
    long pass = firstReady && secondReady ? Operand.REACH : Workspace.PIECE;
    for (long done = 0; done < bytes; done += pass) {
      long piece = Math.min(pass, bytes - done);
      long resultAt = intoReady ? intoAt + done : 0;
      long address = secondReady ? second.offsetOf(secondAt + done) : 0;
      Operand operand =
          secondReady
              ? Operand.around((MemorySegment) second.storage(), address)
              : Workspace.current().operand;
      if (!secondReady) second.pack(secondAt + done, piece, operand.bytes(), 0);
      if (!firstReady) Span.copy(first, firstAt + done, result, resultAt, piece);
      kernel.combine(
          (firstReady ? first : result).storage(),
          result.storage(),
          (int) (result.offsetOf(resultAt) >> type.shift),
          (int) (piece >> type.shift),
          operand,
          (int) (address - operand.start()));
      if (!intoReady) Span.copy(result, 0, into, intoAt + done, piece);
    }
  }

  /** Returns whether two ranges are at the same index of arrays of this type. */
  private boolean linesUp(Span a, long aAt, Span b, long bAt) {
    return a.offsetOf(aAt) == b.offsetOf(bAt) && a.isArrayOf(type, aAt) && b.isArrayOf(type, bAt);
  }
}
