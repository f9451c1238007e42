package dev.cohort.cli;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Session;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.control.Controls;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.control.Processors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The programs that the tests of several hosts, and of other launchers, start. */
final class ClusterPrograms {
  private ClusterPrograms() {}

  static class Where {
    static void main(String[] arguments) {
      Mpi.run(
          world ->
              IO.println(
                  "%d/%d %s %s"
                      .formatted(
                          world.rank(),
                          world.allReduce(1, Op.SUM),
                          HostName.get(),
                          List.of(arguments))));
    }
  }

  static class Surroundings {
    static void main(String[] arguments) {
      String folder = Path.of("").toAbsolutePath().getFileName().toString();
      IO.println(List.of(arguments) + " " + System.getenv("A") + " " + folder + " " + IO.readln());
    }
  }

  static class Bound {
    void main() throws InterruptedException {
      Thread.ofPlatform().start(() -> IO.println(Processors.allowed())).join();
    }
  }

  /** Uses the control twice over, with values that are empty, long and odd. */
  static class Store {
    void main() throws Exception {
      for (int run = 0; run < 2; run++) {
        Control control = Controls.forProcess();
        control.put("empty-" + control.rank(), "");
        control.put(key(control.rank()), value(control.rank() + run));
        control.barrier();
        for (int rank = 0; rank < control.size(); rank++) {
          if (!(control.get("empty-" + rank) + control.get(key(rank))).equals(value(rank + run))) {
            throw new AssertionError("wrong value from rank " + rank);
          }
        }
        Path folder = control.folder();
        Files.writeString(folder.resolve("extra-" + control.rank()), "");
        if (run == 1) {
          IO.println(
              "%d %s program=%d here=%d one=%b %s"
                  .formatted(
                      control.rank(),
                      HostName.get(),
                      control.program(),
                      control.ranksOnHost(),
                      control.isOnOneHost(),
                      PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))));
        }
        control.barrier();
        control.finish();
      }
    }

    private static String key(int rank) {
      return "k".repeat(39) + rank;
    }

    private static String value(int seed) {
      return (seed + " =\\\n世😀").repeat(500);
    }
  }

  static class InASession {
    void main() {
      try (Session session = Session.open()) {
        IO.println(session.createComm(session.group(Session.WORLD), "t").allReduce(1, Op.SUM));
      }
    }
  }

  /** Rank 1 ends as the argument says, while rank 0 computes and so has no connection to it. */
  @SuppressWarnings("SystemExitOutsideMain")
  static class Leaves {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            if (world.rank() == 1) {
              switch (arguments[0]) {
                case "throws" -> throw new IllegalStateException("no disk");
                case "exits" -> System.exit(0);
                default -> Runtime.getRuntime().halt(0);
              }
            }
            Thread.sleep(Long.MAX_VALUE);
          });
    }
  }

  /** Says farewell from a shutdown hook, which only a connection that is still up can deliver. */
  static class Lingers {
    void main() throws InterruptedException {
      int rank = Integer.getInteger("cohort.job.rank");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("bye" + rank)));
      IO.println("rank" + rank + " " + ProcessHandle.current().pid());
      Thread.sleep(Long.MAX_VALUE);
    }
  }
}
