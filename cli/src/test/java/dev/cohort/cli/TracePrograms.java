package dev.cohort.cli;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Window;
import java.nio.file.Files;
import java.nio.file.Path;

/** The programs that {@link TraceTest} traces. */
final class TracePrograms {
  private TracePrograms() {}

  /** Rank 0 takes the others' messages in another order than they came, and by wildcards. */
  static final class Wildcards {
    static void main() {
      Mpi.run(
          world -> {
            world.setName("a \"name\"\n");
            if (world.rank() == 0) {
              receive(world);
            } else {
              send(world);
            }
          });
    }

    private static void send(Comm world) {
      int base = 10 * world.rank();
      Request longOne = world.async().send(Buf.of(new byte[200_000]), 0, base);
      for (int tag : new int[] {base + 1, base + 2, base + 1}) {
        world.send(Buf.of(new byte[tag]), 0, tag);
      }
      world.barrier();
      longOne.await();
    }

    private static void receive(Comm world) {
      Buf<byte[]> into = Buf.of(new byte[200_000]);
      world.barrier();
      for (int tag : new int[] {22, 12, 11, 21, 11, 21, 20, 10}) {
        world.probe(Mpi.ANY_SOURCE, tag);
        if (tag % 2 == 0) {
          world.async().receive(into, Mpi.ANY_SOURCE, tag).await();
        } else {
          world.receive(into, Mpi.ANY_SOURCE, tag);
        }
      }
    }
  }

  /** Moves known amounts, and then rank 0 waits for ever while rank 1 does as it is told. */
  static final class Ends {
    static void main(String[] how) {
      Mpi.run(
          world -> {
            Window window = Window.allocate(world, 1 << 20, Datatype.BYTE);
            if (world.rank() == 0) {
              try (var _ = window.lockShared(1)) {
                window.put(Buf.of(new byte[100_000]), 1, 0);
                window.get(Buf.of(new byte[300_000]), 1, 0);
              }
            }
            world.broadcast(Buf.of(new byte[500_000]), 0);
            if (world.rank() == 0) {
              // One call, so that it is under way by the time that rank 1 goes on.
              world.sendReceive(Buf.of(new int[1]), 1, 0, 1, 5);
            }
            world.receive(Buf.of(new int[1]), 0, 0);
            switch (how[0]) {
              case "halts" -> Runtime.getRuntime().halt(3);
              case "deadlocks" -> world.probe(0, 6);
              default -> {
                IO.println("asleep");
                Thread.sleep(Long.MAX_VALUE);
              }
            }
          });
    }
  }

  /** Calls MPI until there is a file. */
  static final class Goes {
    static void main() {
      Mpi.run(
          world -> {
            IO.println("rank " + ProcessHandle.current().pid());
            while (!Files.exists(Path.of("stop"))) {
              world.sendReceive(Buf.of(new int[3]), 0, 4, 0, 4);
              Thread.sleep(5);
            }
          });
    }
  }
}
