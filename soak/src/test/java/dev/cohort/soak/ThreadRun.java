package dev.cohort.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.control.JobFolder;
import dev.cohort.soak.program.RandomProgram;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Runs a scenario with ranks that are threads. Only one may run at a time in a JVM. */
final class ThreadRun {
  private static final String OWN_JOBS = "cohort-job-" + ProcessHandle.current().pid() + "-";

  private final Scenario scenario;

  /** The job's threads inherit it. */
  private final ThreadGroup group = new ThreadGroup("soak");

  ThreadRun(Scenario scenario) {
    this.scenario = scenario;
  }

  Scenario.Ending run() throws Exception {
    PrintStream console = System.err;
    var errors = new ByteArrayOutputStream();
    System.setErr(new PrintStream(errors, true, UTF_8));
    scenario.properties().forEach(System::setProperty);
    try {
      boolean succeeded = runJob();
      Patience.awaitNone("threads", () -> threads().toList());
      Patience.awaitNone("files", ThreadRun::files);
      return scenario.judge(succeeded, errors.toString(UTF_8));
    } finally {
      scenario.properties().keySet().forEach(System::clearProperty);
      System.setErr(console);
    }
  }

  private boolean runJob() throws InterruptedException {
    var saboteur = new Saboteur(scenario);
    var succeeded = new AtomicBoolean();
    Runnable job =
        () -> {
          Mpi.run(
              scenario.size(),
              world ->
                  RandomProgram.run(
                      world, scenario.seed(), step -> saboteur.beginning(world.rank(), step)));
          succeeded.set(true);
        };
    Thread caller =
        Thread.ofPlatform()
            .group(group)
            .daemon()
            .uncaughtExceptionHandler((_, e) -> e.printStackTrace())
            .start(job);
    Thread striker = Thread.ofPlatform().start(() -> saboteur.strike(this::interruptVictim));
    try {
      assertThat(caller.join(Patience.LIMIT)).withFailMessage(this::stacks).isTrue();
    } finally {
      caller.interrupt();
      striker.interrupt();
    }
    return succeeded.get();
  }

  private void interruptVictim() {
    threads()
        .filter(thread -> thread.getName().equals("rank-" + scenario.victim()))
        .forEach(Thread::interrupt);
  }

  private Stream<Thread> threads() {
    Thread[] threads = new Thread[2 * group.activeCount() + 1];
    return Arrays.stream(threads, 0, group.enumerate(threads));
  }

  private String stacks() {
    StringBuilder text = new StringBuilder("the job hangs");
    for (Thread thread : threads().toList()) {
      text.append('\n').append(thread.getName());
      Arrays.stream(thread.getStackTrace()).forEach(frame -> text.append("\n  ").append(frame));
    }
    return text.toString();
  }

  /** Returns the folders of this JVM's jobs and, on Linux, what it has mapped from them. */
  private static List<String> files() throws IOException {
    List<String> files = new ArrayList<>();
    files.addAll(List.of(JobFolder.pathFor(OWN_JOBS).getParent().toFile().list()));
    Path mappings = Path.of("/proc/self/maps");
    if (Files.exists(mappings)) {
      files.addAll(Files.readAllLines(mappings));
    }
    return files.stream().filter(name -> name.contains(OWN_JOBS)).toList();
  }
}
