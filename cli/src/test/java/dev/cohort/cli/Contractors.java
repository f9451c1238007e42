package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.Contract;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** The programs that the tests of contractors submit. */
final class Contractors {
  /** A header for the three roles below. */
  static final String SHOUTER =
      """
      processors = 2
      coordinator = "%s"
      manager = "%s"
      workers = "%s"
      class-path = ['%s']
      """
          .formatted(
              Coordinator.class.getName(),
              Manager.class.getName(),
              Worker.class.getName(),
              CommandFixture.PROGRAMS);

  private Contractors() {}

  /** Adds a line to the file NAME.ran, prints its process id, and waits for the file NAME.go. */
  static class Gated {
    static void main(String[] names) throws IOException, InterruptedException {
      Path ran = Path.of(names[0] + ".ran");
      Files.writeString(ran, "ran\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      IO.println(names[0] + " " + ProcessHandle.current().pid());
      while (!Files.exists(Path.of(names[0] + ".go"))) {
        Thread.sleep(20);
      }
    }
  }

  /** Prints its argument, the variable A and a line of its input. */
  static class Reader {
    static void main(String[] words) {
      IO.println(words[0] + " " + System.getenv("A") + " " + IO.readln());
    }
  }

  /** Sends the id of a child that it leaves behind, and fails with the status that it receives. */
  static class Obedient {
    static void main() throws IOException, InterruptedException {
      Process child = new ProcessBuilder("sleep", "100").start();
      Contract.current().pool().send("out", "" + child.pid());
      System.exit(Integer.parseInt(Contract.current().pool().receive("in").text()));
    }
  }

  /** Returns what its manager makes of the input. */
  static class Coordinator {
    static void main() {
      Contract job = Contract.current();
      job.serve("input", _ -> job.input());
      job.serve(
          "output",
          output -> {
            job.result(output);
            return output;
          });
      job.startWorkers().join();
    }
  }

  /** Joins its workers' texts. */
  static class Manager {
    static void main() {
      Mpi.run(
          world -> {
            Comm workers = Contract.current().spawnWorkers(world);
            StringBuilder all = new StringBuilder();
            for (int rank = 0; rank < Contract.current().processors(); rank++) {
              byte[] text = new byte[Contract.current().input().length];
              workers.receive(Buf.of(text), rank, 0);
              all.append(rank).append(new String(text, UTF_8));
            }
            var _ = Contract.current().call("output", all.toString().getBytes(UTF_8));
          });
    }
  }

  /** Sends its manager the coordinator's input, in capitals. */
  static class Worker {
    static void main() {
      Mpi.run(
          world -> {
            String text = new String(Contract.current().call("input", new byte[0]), UTF_8);
            byte[] capitals = text.toUpperCase(Locale.ROOT).getBytes(UTF_8);
            world.processes().parent().send(Buf.of(capitals), 0, 0);
          });
    }
  }
}
