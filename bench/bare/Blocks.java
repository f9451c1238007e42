import java.lang.foreign.MemorySegment;

/** A buffer's block for each rank. */
final class Blocks {
  final MemorySegment[] each;

  private Blocks(MemorySegment[] each) {
    this.each = each;
  }

  static Blocks of(Buf<?> buf, long[] counts) {
    var each = new MemorySegment[counts.length];
    long first = 0;
    for (int rank = 0; rank < counts.length; first += counts[rank++]) {
      each[rank] = buf.slice(first, counts[rank]).bytes();
    }
    return new Blocks(each);
  }
}
