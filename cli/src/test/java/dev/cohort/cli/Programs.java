package dev.cohort.cli;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** The programs that the tests launch. */
@SuppressWarnings("SystemExitOutsideMain")
final class Programs {
  private Programs() {}

  private static int launchedRank() {
    return Integer.getInteger("cohort.job.rank");
  }

  private static void announce(String name) {
    IO.println(name + " " + ProcessHandle.current().pid());
  }

  private static void sleepForEver() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  static class Echo {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            int size = world.allReduce(1, Op.SUM);
            String note = System.getProperty("note", "");
            IO.println(world.rank() + "/" + size + " " + List.of(arguments) + note);
          });
    }
  }

  static class Twice {
    void main() {
      Mpi.run(Comm::barrier);
      Mpi.run(world -> IO.println(world.allReduce(1, Op.SUM)));
    }
  }

  static class Interrupted {
    void main() {
      Thread.currentThread().interrupt();
      Mpi.run(
          world ->
              IO.println(
                  world.allReduce(1, Op.SUM) + " " + Thread.currentThread().isInterrupted()));
    }
  }

  /** Writes each line in pieces, and does not use MPI. */
  static class Pieces {
    void main() throws InterruptedException {
      String digit = "" + launchedRank();
      for (int line = 0; line < 100; line++) {
        for (int piece = 0; piece < 3; piece++) {
          IO.print(digit.repeat(line == 7 ? 50_000 : 10));
          Thread.sleep(line % 50 == 0 ? 60 : 0);
        }
        IO.println();
      }
      System.err.print("last of " + digit);
    }
  }

  static class Prompt {
    void main() {
      Mpi.run(
          world -> {
            String answer = IO.readln(world.rank() == 0 ? "name? " : "");
            world.barrier();
            System.err.println(world.rank() + " read " + answer);
          });
    }
  }

  static class Flood {
    static void main(String[] arguments) {
      for (long line = 0; line < Long.parseLong(arguments[0]); line++) {
        IO.println("x".repeat(99));
      }
      System.err.println("written");
    }
  }

  /** Rank 1 fails in the given way, while the others wait for it. */
  static class Fails {
    static void main(String[] arguments) {
      announce("rank" + launchedRank());
      String way = launchedRank() == 1 ? arguments[0] : "";
      switch (way) {
        case "skips" -> {
          return;
        }
        case "throws-before" -> throw new IllegalStateException("too soon");
        default -> Mpi.run(world -> fail(world, way));
      }
    }

    private static void fail(Comm world, String way) {
      world.barrier();
      switch (way) {
        case "throws" -> throw new IllegalStateException("größe\nzwei");
        case "aborts" -> world.abort(7, "no input");
        case "aborts-with-256" -> world.abort(256, "no input");
        case "exits" -> System.exit(3);
        case "exits-with-137" -> System.exit(137);
        case "exits-with-143" -> System.exit(143);
        case "exits-with-0" -> System.exit(0);
        case "fills-its-heap" -> {
          for (Object[] chain = {}; ; ) {
            chain = new Object[] {chain, new byte[1 << 16]};
          }
        }
        default -> world.barrier();
      }
    }
  }

  /** Leaves no room even for a stack trace. */
  static class Leaks {
    static Object[] hoard;

    void main() {
      Mpi.run(
          _ -> {
            throw fillHeap();
          });
    }

    static OutOfMemoryError fillHeap() {
      for (int length = 1 << 16; ; ) {
        try {
          Object[] piece = new Object[length];
          piece[0] = hoard;
          hoard = piece;
        } catch (OutOfMemoryError e) {
          if ((length /= 16) == 0) {
            return e;
          }
        }
      }
    }
  }

  /** Has a full heap while the library sets up what it has put off, and then carries on. */
  static class Recovers extends Leaks {
    @Override
    void main() {
      Mpi.run(
          world -> {
            Thread.sleep(1); // It must be linked while there is room.
            var _ = fillHeap();
            Thread.sleep(1500);
            hoard = null;
            Thread.sleep(1000);
            IO.println(world.allReduce(IntStream.of(1, 2).sum(), Op.SUM));
            IO.println("rank" + world.rank() + " " + ProcessHandle.current().pid());
            Thread.sleep(Long.MAX_VALUE);
          });
    }
  }

  static class LeavesALineOpen {
    void main() {
      IO.print("partial");
      throw new IllegalStateException("late");
    }
  }

  static class AllThrow {
    void main() {
      Mpi.run(
          world -> {
            throw new IOException("no disk");
          });
    }
  }

  /** Waits for ever: before, inside or after MPI, as the argument says. */
  static class Waits {
    static void main(String[] arguments) throws Exception {
      // A hook that never ends must not keep a rank alive.
      Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
      if (launchedRank() == 1) {
        IO.println("child " + new ProcessBuilder("sleep", "600").start().pid());
      }
      if (!arguments[0].equals("before")) {
        Mpi.run(world -> inside(world, arguments[0].equals("inside")));
      }
      announce("rank" + launchedRank());
      sleepForEver();
    }

    private static void inside(Comm world, boolean stays) throws InterruptedException {
      world.barrier();
      if (stays) {
        announce("rank" + world.rank());
        if (world.rank() == 0) {
          world.barrier();
        }
        sleepForEver();
      }
    }
  }

  static class Sleeps {
    void main() throws InterruptedException {
      announce("rank");
      sleepForEver();
    }
  }

  static class SleepsInItsHook {
    void main() {
      Runtime.getRuntime().addShutdownHook(new Thread(SleepsInItsHook::linger));
    }

    private static void linger() {
      try {
        Thread.sleep(500); // The rank's own hook is done by then.
        new Sleeps().main();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static class LeavesAChild {
    void main() throws IOException {
      IO.println("child " + new ProcessBuilder("sleep", "600").inheritIO().start().pid());
    }
  }

  static class Jvm {
    void main() {
      Runtime runtime = Runtime.getRuntime();
      String collector = ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName();
      IO.println(
          runtime.availableProcessors() + "," + (runtime.maxMemory() >> 20) + "," + collector);
    }
  }
}
