package dev.cohort.cli;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Launch;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Port;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** Programs that spawn, or connect to each other. */
final class MeetingPrograms {
  private MeetingPrograms() {}

  /** Spawns two ranks on some hosts. Then all spawn one more together, and list their hosts. */
  static final class Grows {
    public static void main(String[] args) {
      Mpi.run(
          world -> {
            Comm parent = world.processes().parent();
            Comm all =
                parent != null
                    ? parent.merge(true)
                    : spawn(world, Launch.of(Grows.class, 2, "child").withHosts(args[0]));
            if (!args[0].equals("grandchild")) {
              all = spawn(all, Launch.of(Grows.class, 1, "grandchild"));
            }
            long[] ones = new long[100_000];
            Arrays.fill(ones, 1);
            all.allReduce(Buf.of(ones), Op.SUM);
            var hosts =
                all.<String>gatherObjects(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip(),
                    String.class,
                    0);
            if (all.rank() == 0) {
              IO.println(hosts + " " + Arrays.stream(ones).distinct().boxed().toList());
            }
          });
    }

    private static Comm spawn(Comm group, Launch program) {
      return group.processes().spawn(program, 0).merge(false);
    }
  }

  /** Spawns a child that throws. The argument says what the parent makes of that. */
  static final class HasAFailingChild {
    public static void main(String[] args) {
      Mpi.run(
          world -> {
            if (world.processes().parent() != null) {
              throw new IllegalStateException("out of bait");
            }
            Comm child = world.processes().spawn(Launch.of(HasAFailingChild.class, 1), 0);
            try {
              if (args[0].equals("sleeps")) {
                until(() -> ProcessHandle.current().children().findAny().isEmpty());
              } else {
                child.barrier();
              }
            } catch (MpiException e) {
              if (!args[0].equals("catches")) {
                throw e;
              }
            }
          });
    }

    private static void until(BooleanSupplier condition) throws InterruptedException {
      while (!condition.getAsBoolean()) {
        Thread.sleep(10);
      }
    }
  }

  /** Writes its port's name to a file, and serves so many clients. */
  static final class Serves {
    public static void main(String[] args) {
      Mpi.run(
          world -> {
            Port port = world.rank() == 0 ? world.processes().openPort() : null;
            if (port != null) {
              Files.writeString(Path.of("port"), port.name());
              IO.println("open");
            }
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
              try (Comm client = world.processes().accept(port, 0)) {
                client.barrier();
                IO.println("sum " + client.allReduce(0, Op.SUM));
              } catch (MpiException e) {
                IO.println(e.errorClass() + " " + e.getMessage());
              }
            }
          });
    }
  }

  /** Connects to {@link Serves}, and gives it a number, or stalls. */
  static final class Calls {
    public static void main(String[] args) {
      Mpi.run(
          world -> {
            Comm server = world.processes().connect(Files.readString(Path.of("port")), 0);
            server.barrier();
            if (args[0].equals("stall")) {
              IO.println("client " + ProcessHandle.current().pid());
              Thread.sleep(Long.MAX_VALUE);
            }
            server.allReduce(Integer.parseInt(args[0]), Op.SUM);
          });
    }
  }
}
