package dev.cohort.bench;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cohort.mpi.Comm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Passes a shared word between two spinning ranks, without MPI. Its time is the floor under a
 * message's, and shows when the two cores have moved nearer or farther apart.
 */
final class CacheLine implements Runnable {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
  private static final int ITERATIONS = 5000;

  private final Timer timer;
  private final MemorySegment baton;
  private final int rank;
  private long turn;

  CacheLine(Comm world, Timer timer) {
    this.timer = timer;
    rank = world.rank();
    turn = rank;
    baton = share(world, Long.BYTES);
    // A probe that is not yet compiled would read as far.
    timer.secondsEach(this);
  }

  /** Maps a file, since the shared heap does not reach a rank that is told to use TCP. */
  static MemorySegment share(Comm world, long bytes) {
    try {
      return map(world, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static MemorySegment map(Comm world, long bytes) throws IOException {
    String name = world.rank() == 0 ? Files.createTempFile("cohort-baton", null).toString() : null;
    Path file = Path.of(world.broadcastObject(name, String.class, 0));
    MemorySegment word;
    try (var channel = FileChannel.open(file, READ, WRITE)) {
      word = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.global());
    }
    world.barrier();
    if (world.rank() == 0 && !file.toFile().delete()) {
      file.toFile().deleteOnExit();
    }
    return word;
  }

  double oneWaySeconds() {
    return timer.median(this, ITERATIONS) / 2;
  }

  @Override
  public void run() {
    if (rank < 2) {
      // No pause in the loop, as in the C benchmark, whose figure this must match.
      while ((long) WORD.getAcquire(baton, 0L) != turn) {}
      WORD.setRelease(baton, 0L, turn + 1);
      turn += 2;
    }
  }
}
