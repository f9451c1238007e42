package dev.cohort.conformance;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Port;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The program that the tests spawn. Its first argument says what it does. */
final class Spawned {
  private Spawned() {}

  public static void main(String[] args) throws InterruptedException {
    switch (args[0]) {
      case "quit" -> {}
      case "dawdle" -> Thread.sleep(60_000);
      default -> Mpi.run(world -> run(world, args));
    }
  }

  private static void run(Comm world, String[] args) throws InterruptedException {
    Comm parent = Objects.requireNonNull(world.processes().parent());
    switch (args[0]) {
      case "describe" -> {
        List<Object> facts =
            List.of(
                world.rank() + "/" + world.size(),
                world.processes().programNumber(),
                Arrays.toString(args),
                System.getProperty("flavour") + " " + System.getenv("SPICE"),
                Path.of("").toAbsolutePath());
        parent.sendObject(facts.toString(), 0, 0);
        parent.merge(true).allReduce(1, Op.SUM);
      }
      case "count" -> {
        parent.allReduce(1, Op.SUM);
        parent.disconnect();
      }
      case "throw" -> {
        parent.barrier();
        throw new IllegalStateException("out of bait");
      }
      case "publish" -> {
        Port port = world.processes().openLocalPort();
        world.processes().publish(args[1], port.name());
        parent.sendObject(ProcessHandle.current().pid(), 0, 0);
        Thread.sleep(60_000);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
