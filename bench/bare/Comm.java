import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The floor of Poisson and SampleSort: the calls that they make, on one rank or two. There is no
 * matching, checking, locking or sleeping, and each call trusts the peer to make its twin next.
 */
record Comm(int rank, int size, Pipe out, Pipe in) {
  void sendReceive(Buf<?> send, int destination, int tag, Buf<?> receive, int source, int wanted) {
    if (destination != Mpi.PROC_NULL) {
      out.put(send.bytes());
    }
    if (source != Mpi.PROC_NULL) {
      in.take(receive.bytes(), out);
    }
  }

  double allReduce(double value, Op op) {
    if (size == 1) {
      return value;
    }
    double theirs = Double.longBitsToDouble(swap(Double.doubleToRawLongBits(value)));
    return op == Op.SUM ? value + theirs : Math.max(value, theirs);
  }

  long allReduce(long value, Op sum) {
    return size == 1 ? value : value + swap(value);
  }

  long scan(long value, Op sum) {
    long all = allReduce(value, sum);
    return rank == 0 ? value : all;
  }

  void allGather(Buf<?> send, Buf<?> receive) {
    MemorySegment[] blocks = {send.bytes(), send.bytes()};
    exchange(blocks, evenly(receive));
  }

  void allToAll(Buf<?> send, Buf<?> receive) {
    exchange(evenly(send), evenly(receive));
  }

  void allToAllv(Blocks send, Blocks receive) {
    exchange(send.each, receive.each);
  }

  RuntimeException abort(int status, String why) {
    return new IllegalArgumentException(why);
  }

  private long swap(long word) {
    out.putWord(word);
    return in.takeWord(out);
  }

  private MemorySegment[] evenly(Buf<?> buf) {
    long[] counts = new long[size];
    Arrays.fill(counts, buf.count() / size);
    return Blocks.of(buf, counts).each;
  }

  private void exchange(MemorySegment[] send, MemorySegment[] receive) {
    if (size == 2) {
      out.put(send[1 - rank]);
    }
    receive[rank].copyFrom(send[rank]);
    if (size == 2) {
      in.take(receive[1 - rank], out);
    }
  }
}
