package dev.cohort.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.cli.Cohort;
import dev.cohort.launcher.JavaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs a scenario with {@code cohort run}, and strikes from outside. */
final class ProcessRun {
  /** A rank that is stopped for this long outlasts the search for deadlocks. */
  private static final int LONG_STOP_MILLIS = 12_000;

  /** So short a job would only pay for the optimising compiler. */
  private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

  private final Scenario scenario;
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private Site site;
  private Process launcher;

  ProcessRun(Scenario scenario) {
    this.scenario = scenario;
  }

  static int stopMillis(Scenario scenario) {
    return scenario.severity() >= 80 ? LONG_STOP_MILLIS : 10 * scenario.severity();
  }

  Scenario.Ending run() throws Exception {
    try (Site opened = new Site(scenario.fault())) {
      site = opened;
      site.open();
      Path errors = site.folder.resolve("errors");
      launcher = site.inside(command()).redirectError(errors.toFile()).start();
      try {
        Thread reader = Thread.ofPlatform().daemon().start(this::readOutput);
        awaitMoment();
        strike();
        assertThat(launcher.waitFor(Patience.LIMIT))
            .as("the job ends; it printed %s and %s", lines, Files.readString(errors))
            .isTrue();
        Patience.awaitNone("processes", site::jvms);
        reader.join();
        return judge(Files.readString(errors));
      } finally {
        launcher.destroyForcibly();
      }
    }
  }

  private Scenario.Ending judge(String errors) throws Exception {
    boolean succeeded = launcher.exitValue() == 0;
    Scenario.Ending ending = scenario.judge(succeeded, errors);
    if (succeeded && scenario.fault() != Fault.CLOSED_OUTPUT) {
      assertThat(lines).filteredOn(SoakRank.DONE::equals).hasSize(scenario.size());
    }
    Patience.awaitNone("files", site::files);
    return ending;
  }

  private List<String> command() {
    List<String> words = new ArrayList<>();
    String installed = System.getProperty("soak.command");
    if (installed != null) {
      words.add(installed);
    } else {
      words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      words.addAll(List.of(QUICK_JIT, "-XX:+UseSerialGC"));
      words.addAll(List.of("-cp", System.getProperty("java.class.path"), Cohort.class.getName()));
    }
    words.addAll(List.of("run", "-n", "" + scenario.size()));
    if (installed == null) {
      words.add(QUICK_JIT);
    }
    if (scenario.fault() == Fault.CUT_LINK) {
      int first = scenario.hosts().indexOf('b');
      words.add("--hosts=node1:" + first + ",node2:" + (scenario.size() - first));
    } else {
      scenario.properties().forEach((name, value) -> words.add("-D" + name + "=" + value));
    }
    if (scenario.fault() == Fault.FULL_HEAP) {
      words.add("-Xmx64m");
    }
    words.addAll(List.of("-cp", JavaCommand.entryOf(SoakRank.class), SoakRank.class.getName()));
    // The second argument only marks the job's processes.
    words.addAll(List.of("" + scenario.seed(), site.folder + "/"));
    return words;
  }

  private void readOutput() {
    try {
      for (String line; (line = launcher.inputReader().readLine()) != null; ) {
        lines.add(line);
      }
    } catch (IOException ignored) {
      // The fault has closed the pipe.
    }
  }

  /** Start-up counts from the victim's own start if it is to get a signal, else from the job's. */
  private void awaitMoment() throws Exception {
    if (scenario.step() != Scenario.START_UP) {
      String line = SoakRank.line(scenario.victim(), scenario.step());
      Patience.await(() -> lines.contains(line) || !launcher.isAlive());
    } else if (List.of(Fault.KILL, Fault.STOP_AND_CONTINUE, Fault.STOP_AND_KILL)
        .contains(scenario.fault())) {
      Patience.await(() -> victim().isPresent() || !launcher.isAlive());
    }
    Thread.sleep(scenario.delayMillis());
  }

  private void strike() throws Exception {
    switch (scenario.fault()) {
      case NONE, INTERRUPT, FULL_HEAP -> {}
      case KILL -> victim().ifPresent(ProcessHandle::destroyForcibly);
      case STOP_AND_CONTINUE -> stopAndThen("CONT");
      case STOP_AND_KILL -> stopAndThen("KILL");
      case KILL_LAUNCHER -> launcher.toHandle().destroyForcibly();
      case FULL_SHARED_MEMORY -> site.fillSharedMemory(Math.max(0, scenario.severity() - 50));
      case CLOSED_OUTPUT -> launcher.getInputStream().close();
      case CUT_LINK -> site.cutLink();
    }
  }

  private void stopAndThen(String signal) throws Exception {
    Optional<ProcessHandle> victim = victim();
    if (victim.isPresent()) {
      signal("STOP", victim.get());
      Thread.sleep(stopMillis(scenario));
      signal(signal, victim.get());
    }
  }

  private void signal(String name, ProcessHandle process) throws IOException {
    if (process.isAlive()) {
      site.call("sh", "-c", "kill -s " + name + " " + process.pid());
    }
  }

  private Optional<ProcessHandle> victim() {
    String mark = "-Dcohort.job.rank=" + scenario.victim() + " ";
    return launcher
        .children()
        .filter(process -> process.info().commandLine().orElse("").contains(mark))
        .findAny();
  }
}
