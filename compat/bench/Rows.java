import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** One row of the scoreboard in one API: the work of {@code cohort bench}, on whole arrays. */
final class Rows {
  /** Does a row's work once. */
  interface Iteration {
    void run(long step) throws Exception;
  }

  private static final VectorSpecies<Long> LANES = LongVector.SPECIES_PREFERRED;
  private static final double[] NOTHING = {};

  private final Api api;
  private final int rank;
  private final boolean touching;
  private final int count;
  private final double[] sent;
  private final double[] received;

  /** Keeps the JIT from dropping the reads. */
  long sink;

  private Rows(Api api, boolean touching, int count, double[][] arrays) throws Exception {
    this.api = api;
    this.touching = touching;
    this.count = count;
    rank = api.rank();
    sent = arrays[0];
    received = arrays[1];
  }

  /** Returns a row in each API. They share arrays, since where those lie matters as much. */
  static Iteration[] of(String row, Api[] apis) throws Exception {
    String name = row.replaceFirst("(_touch)?:.*", "");
    int count = Integer.parseInt(row.replaceFirst(".*:", "")) / Double.BYTES;
    int length =
        name.equals("vector")
            ? Api.MATRIX * Api.MATRIX
            : name.equals("alltoall") ? 2 * count : count;
    double[][] arrays = {
      new double[length], new double[name.equals("allgather") ? 2 * length : length]
    };
    Object[] slots =
        new Object[name.equals("bandwidth") || name.equals("msgrate") ? Api.WINDOW : 0];
    Arrays.setAll(slots, _ -> apis[0].slot(count));
    Iteration[] iterations = new Iteration[apis.length];
    for (int i = 0; i < apis.length; i++) {
      iterations[i] = new Rows(apis[i], row.contains("_touch"), count, arrays).named(name, slots);
    }
    return iterations;
  }

  private Iteration named(String name, Object[] slots) {
    return switch (name) {
      case "latency" -> this::pingPong;
      case "bandwidth", "msgrate" -> step -> stream(slots, step);
      case "vector" ->
          _ -> {
            api.column(rank == 0 ? sent : received, 1 - rank, rank == 0);
            api.column(rank == 1 ? sent : received, 1 - rank, rank == 1);
          };
      case "barrier" -> _ -> api.barrier();
      case "bcast" ->
          step -> {
            boolean root = rank == step % 2;
            api.broadcast(root ? produce(sent, step) : received, (int) (step % 2));
            consume(root ? NOTHING : received);
          };
      case "reduce" ->
          step -> {
            api.reduce(produce(sent, step), received, (int) (step % 2));
            consume(rank == step % 2 ? received : NOTHING);
          };
      case "allreduce" ->
          step -> {
            api.allReduce(produce(sent, step), received);
            consume(received);
          };
      case "allgather" ->
          step -> {
            api.allGather(produce(sent, step), received);
            consume(received);
          };
      case "alltoall" ->
          step -> {
            api.allToAll(produce(sent, step), received);
            consume(received);
          };
      default -> throw new IllegalArgumentException("the scoreboard has no row " + name);
    };
  }

  private void pingPong(long step) throws Exception {
    for (int sender = 0; sender < 2; sender++) {
      if (rank == sender) {
        api.send(produce(sent, step), 1 - rank);
      } else {
        api.receive(received, 1 - rank);
        consume(received);
      }
    }
  }

  private void stream(Object[] slots, long step) throws Exception {
    for (int i = 0; i < slots.length; i++) {
      api.start(i, rank == 0 ? produce(slots[i], step) : slots[i], count, rank == 0);
    }
    for (int i = 0; i < slots.length; i++) {
      api.await(i);
      if (rank == 1) {
        consume(slots[i]);
      }
    }
    if (rank == 0) {
      api.receive(NOTHING, 1);
    } else {
      api.send(NOTHING, 0);
    }
  }

  private <T> T produce(T buffer, long step) {
    if (touching && buffer instanceof double[] array) {
      Arrays.fill(array, (double) step);
    } else if (touching) {
      fill(MemorySegment.ofBuffer((Buffer) buffer), step);
    }
    return buffer;
  }

  private void consume(Object buffer) {
    if (touching) {
      sink =
          buffer instanceof double[] array
              ? fold(array)
              : fold(MemorySegment.ofBuffer((Buffer) buffer));
    }
  }

  private static void fill(MemorySegment memory, long step) {
    for (long i = 0; i < memory.byteSize() / Double.BYTES; i++) {
      memory.setAtIndex(ValueLayout.JAVA_DOUBLE, i, (double) step);
    }
  }

  private static long fold(double[] array) {
    LongVector folded = LongVector.zero(LANES);
    for (int i = 0; i < array.length; i += LANES.length()) {
      var next = DoubleVector.fromArray(DoubleVector.SPECIES_PREFERRED, array, i);
      folded = folded.lanewise(XOR, next.reinterpretAsLongs());
    }
    return folded.reduceLanes(XOR);
  }

  private static long fold(MemorySegment memory) {
    long folded = 0;
    for (long i = 0; i < memory.byteSize() / Long.BYTES; i++) {
      folded ^= memory.getAtIndex(ValueLayout.JAVA_LONG, i);
    }
    return folded;
  }
}
