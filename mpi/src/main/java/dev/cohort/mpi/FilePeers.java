package dev.cohort.mpi;

import dev.cohort.mpi.io.Peers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The ranks of a file, on a communicator of their own. An interrupt ends no call here. */
final class FilePeers implements Peers {
  private static final int CALL = VALUES;
  private static final int FAILED = VALUES + 1;
  private static final int FIELDS = VALUES + 2;

  /** A failure of which all ranks know. */
  private static final class Agreed extends MpiException {
    private static final long serialVersionUID = 1L;

    Agreed(ErrorCode code, String message, @Nullable Throwable cause) {
      super(code, message, cause);
    }
  }

  final Comm comm;
  private String call = "";

  FilePeers(Comm comm) {
    this.comm = comm;
  }

  /**
   * Runs a collective call. If the body throws on any rank, this throws on all. So that no rank
   * waits for one that has thrown, the body must follow whatever can fail with a {@link #meet}
   * before any other exchange.
   */
  long together(String call, LongSupplier body) {
    this.call = call;
    long result = 0;
    MpiException failure = null;
    try {
      result = body.getAsLong();
    } catch (Agreed e) {
      throw e;
    } catch (RuntimeException e) {
      failure = MpiException.of(e);
    }
    meet(failure);
    return result;
  }

  /** Meets, and throws unless all ranks have one value. */
  void requireSame(String what, long value) {
    for (long[] rank : meet(value)) {
      if (rank[0] != value) throw notSame("the ranks disagree about " + what);
    }
  }

  @Override
  public long[][] meet(long... values) {
    return meet(null, values);
  }

  private long[][] meet(@Nullable MpiException failure, long... values) {
    long[] mine = Arrays.copyOf(values, FIELDS);
    mine[CALL] = call.hashCode();
    mine[FAILED] = failure == null ? 0 : failure.errorClass().code().number();
    long[] all = new long[FIELDS * size()];
    comm.allGather(Buf.of(mine), Buf.of(all));
    long[][] ranks = new long[size()][];
    for (int rank = 0; rank < ranks.length; rank++) {
      ranks[rank] = Arrays.copyOfRange(all, rank * FIELDS, (rank + 1) * FIELDS);
      if (ranks[rank][FAILED] != 0) throw spread(failure, rank, (int) ranks[rank][FAILED]);
    }
    for (long[] rank : ranks) {
      if (rank[CALL] != mine[CALL]) throw differentCalls();
    }
    return ranks;
  }

  /** All ranks find that they disagree, so they can tell each other. */
  private Agreed differentCalls() {
    List<String> calls = comm.allGatherObjects(call, String.class);
    int other = 0;
    while (calls.get(other).equals(call)) other++;
    return notSame(
        "the ranks are in different calls; rank %d called %s, and this rank called %s"
            .formatted(other, calls.get(other), call));
  }

  /** Returns this rank's own failure, or else that of the first rank that has one. */
  private Agreed spread(@Nullable MpiException own, int first, int errorClass) {
    String text = own == null ? "" : String.valueOf(own.getMessage());
    String told = comm.broadcastObject(text, String.class, first);
    return own != null
        ? new Agreed(own.errorCode(), text, own.getCause())
        : new Agreed(ErrorClass.standard(errorClass).code(), told + ", on rank " + first, null);
  }

  private static Agreed notSame(String why) {
    return new Agreed(ErrorClass.NOT_SAME.code(), why, null);
  }

  @Override
  public int rank() {
    return comm.rank();
  }

  @Override
  public int size() {
    return comm.size();
  }

  @Override
  public void least(long[] values) {
    comm.allReduce(Buf.of(values), Op.MIN);
  }

  @Override
  public long[] allToAll(long[] values) {
    long[] received = new long[values.length];
    comm.allToAll(Buf.of(values), Buf.of(received));
    return received;
  }

  @Override
  public void exchange(Parts out, Parts in) {
    List<Request> sends = new ArrayList<>();
    Request[] receives = new Request[size()];
    // Each rank starts with its neighbour, so that they do not all start with the same one.
    for (int step = 1; step < size(); step++) {
      int rank = (rank() + step) % size();
      if (in.sizes()[rank] > 0) receives[rank] = comm.async().receive(part(in, rank), rank, 0);
      if (out.sizes()[rank] > 0) sends.add(comm.async().send(part(out, rank), rank, 0));
    }
    for (int rank = 0; rank < receives.length; rank++) {
      if (receives[rank] != null) {
        int source = rank;
        Uninterrupted.await(
            receives[rank], () -> comm.async().receive(part(in, source), source, 0));
      }
    }
    Request.awaitAll(sends);
  }

  private static Buf<byte[]> part(Parts parts, int rank) {
    return Buf.of(parts.memory()).slice(parts.starts()[rank], parts.sizes()[rank]);
  }
}
