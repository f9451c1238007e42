package dev.cohort.cli;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.control.Controls;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.control.SpawnedJob;
import dev.cohort.mpi.control.SpawnedProgram;
import java.io.File;
import java.util.List;
import java.util.Map;

/** Programs that use the launcher's side of spawning, with no communicator between the jobs. */
final class SpawnPrograms {
  private SpawnPrograms() {}

  static SpawnedProgram program(String name, int ranks, String hosts, String... arguments) {
    return new SpawnedProgram(
        name, List.of(arguments), ranks, List.of(), List.of(), hosts, "", Map.of());
  }

  static SpawnedJob spawn(SpawnedProgram... programs) {
    return Controls.spawner("the test").spawn(List.of(programs), "a secret");
  }

  static String await(SpawnedJob job) {
    return job.ended().toCompletableFuture().join().map(Failure::message).orElse("success");
  }

  static class Child {
    void main() {
      Control control = Controls.forProcess();
      control.barrier();
      String parent = control.parent().orElseThrow();
      if (ProcessHandle.current().info().commandLine().orElse("").contains(parent)) {
        throw new AssertionError("the command line shows the secret");
      }
      IO.println(
          "%d/%d of program %d has %s"
              .formatted(control.rank(), control.size(), control.program(), parent));
      control.finish();
    }
  }

  static class Here {
    void main() {
      IO.println("child on " + HostName.get());
    }
  }

  /** Takes the hosts, the ranks and the program, and lets that go on by itself. */
  static class Releases {
    static void main(String[] words) {
      String[] rest = List.of(words).subList(3, words.length).toArray(String[]::new);
      Mpi.run(
          world -> {
            if (world.rank() == world.size() - 1) {
              spawn(program(words[2], Integer.parseInt(words[1]), words[0], rest)).release();
            }
          });
    }
  }

  static class Tries {
    void main() {
      String child = Child.class.getName();
      IO.println(await(spawn(program(child, 1, ""), program(child, 2, ""))));
      IO.println(await(spawn(program("Missing", 1, ""))));
      IO.println(await(spawn(program(child, 1, "a b c"))));
      SpawnedJob killed = spawn(program(Programs.Sleeps.class.getName(), 1, ""));
      killed.kill();
      IO.println(await(killed));
    }
  }

  /** Prints how many more threads, descriptors and folders it has after so many spawns. */
  static class Repeats {
    static void main(String[] words) throws InterruptedException {
      SpawnedProgram quiet = program(Programs.Flood.class.getName(), 1, words[1], "0");
      await(spawn(quiet));
      long before = census();
      for (int i = 0; i < Integer.parseInt(words[0]); i++) {
        await(spawn(quiet));
      }
      IO.println("leaked " + Math.max(0, census() - before));
    }

    /** Threads end a moment after their job. The JDK keeps a pool that waits for processes. */
    private static long census() throws InterruptedException {
      Thread.sleep(500);
      return Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> !thread.getName().startsWith("process reaper"))
              .count()
          + new File("/proc/self/fd").list().length
          + new File(System.getenv("COHORT_TMPDIR")).list().length;
    }
  }
}
