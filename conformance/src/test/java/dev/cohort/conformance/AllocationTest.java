package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Tag;

/** Steady state is reached when the JIT has compiled the caller, so each call gets many tries. */
@Tag("slow")
class AllocationTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int CALLS = 1000;
  private static final double PATIENCE_SECONDS = 60;

  @MpiTest(ranks = 2, mode = Mode.PROCESSES, timeoutSeconds = 240)
  void blockingCallsOnPrimitiveBuffersAllocateNothing(Comm world) {
    for (int count : new int[] {2, 1000, 20_000}) {
      calls(world, count)
          .forEach(
              (name, call) ->
                  assertThat(steadyBytes(world, call)).as("%s of %d", name, count).isZero());
    }
  }

  /** The buffers are made anew for each call, as in most programs. */
  private static Map<String, IntConsumer> calls(Comm world, int count) {
    double[] a = new double[2 * count];
    double[] b = new double[2 * count];
    int[] ints = new int[count];
    Blocks<double[]> blocks = Blocks.of(Buf.of(b), new long[] {count, count});
    Buf<double[]> column = Buf.of(a).at(0, Datatype.DOUBLE.vector(count, 1, 2));
    Map<String, IntConsumer> calls = new LinkedHashMap<>();
    calls.put(
        "send and receive",
        i -> {
          if (i % 2 == world.rank()) {
            world.send(Buf.of(a).slice(0, count), right(world), i);
          } else if (world.receive(Buf.of(a), Mpi.ANY_SOURCE, Mpi.ANY_TAG).tag() != i) {
            throw new AssertionError();
          }
        });
    calls.put(
        "sendReceive",
        i -> world.sendReceive(Buf.of(a), right(world), i, Buf.of(b), left(world), i));
    calls.put("barrier", _ -> world.barrier());
    calls.put("broadcast", i -> world.broadcast(Buf.of(ints), i % 2));
    calls.put("broadcast of a column", i -> world.broadcast(column, i % 2));
    calls.put("reduce", i -> world.reduce(Buf.of(a), Buf.of(b), Op.MAX, i % 2));
    calls.put("allReduce", _ -> world.allReduce(Buf.of(ints), Op.SUM));
    calls.put("allReduce of a scalar", i -> world.allReduce(i, Op.SUM));
    calls.put("scan", _ -> world.scan(Buf.of(a), Buf.of(b), Op.SUM));
    calls.put("allGatherv", _ -> world.allGatherv(Buf.of(a).slice(0, count), blocks));
    calls.put("allToAll", _ -> world.allToAll(Buf.of(a), Buf.of(b)));
    CartComm torus =
        Objects.requireNonNull(world.cartesian(new int[2], new boolean[] {true, true}));
    int side = (int) Math.sqrt(count);
    double[][] tiles = new double[2][(side + 2) * (side + 2)];
    calls.put("exchangeHalo", i -> torus.exchangeHalo(Buf.of(tiles[i % 2]), side, side, 1));
    return calls;
  }

  private static long steadyBytes(Comm world, IntConsumer call) {
    long bytes = -1;
    double end = Mpi.time() + PATIENCE_SECONDS;
    while (bytes != 0 && world.broadcast(end - Mpi.time(), 0) > 0) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < CALLS; i++) {
        call.accept(i);
      }
      bytes = world.allReduce(THREADS.getCurrentThreadAllocatedBytes() - before, Op.MAX);
    }
    return bytes;
  }
}
