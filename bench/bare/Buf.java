import java.lang.foreign.MemorySegment;

/** A range of an array whose elements have so many bytes. */
record Buf<A>(MemorySegment bytes, int unit) {
  static Buf<double[]> of(double[] array) {
    return new Buf<>(MemorySegment.ofArray(array), Double.BYTES);
  }

  static Buf<long[]> of(long[] array) {
    return new Buf<>(MemorySegment.ofArray(array), Long.BYTES);
  }

  static Buf<int[]> of(int[] array) {
    return new Buf<>(MemorySegment.ofArray(array), Integer.BYTES);
  }

  Buf<A> slice(long first, long count) {
    return new Buf<>(bytes.asSlice(first * unit, count * unit), unit);
  }

  long count() {
    return bytes.byteSize() / unit;
  }
}
