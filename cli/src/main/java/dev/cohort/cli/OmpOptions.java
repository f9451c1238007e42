package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.omp.Omp;
import dev.cohort.omp.runtime.Settings;
import dev.cohort.omp.translate.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options for a program with OpenMP's directives. */
final class OmpOptions {
  private static final String THREADS = "OMP_NUM_THREADS";

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  @Option(
      names = "--omp",
      description = "Follow the program's OpenMP directives (default: one rank for each host).")
  private boolean omp;

  @Option(
      names = "--threads",
      paramLabel = "T",
      converter = PartOptions.Positive.class,
      description = "With --omp: each rank's threads (default: OMP_NUM_THREADS, or its cores).")
  private int threads;

  @Option(names = "--stats", description = "With --omp: count what moves between the nodes.")
  private boolean stats;

  @Option(
      names = "--check-races",
      description = "With --omp: stop at the first race on an array, and name its lines.")
  private boolean checksRaces;

  /** Tells whether the program's directives count. */
  boolean isOn() {
    if (!omp && !checksRaces && (threads > 0 || stats)) {
      throw mistake((stats ? "--stats" : "--threads") + " needs --omp");
    }
    return omp || checksRaces;
  }

  /** Returns the value of {@code --threads}, or 0. */
  int threads() {
    return threads;
  }

  /**
   * Returns a part that is translated, and that takes OpenMP's variables to every host.
   *
   * @param oneSlot whether the job has only this host, and no number of slots for it
   */
  JobPart adapt(JobPart part, boolean oneSlot) {
    JavaCommand plain = part.command();
    if (checksRaces && !plain.program().endsWith(".java")) {
      throw mistake("--check-races needs a .java file, or else `cohort translate --check-races`");
    }
    List<String> options = new ArrayList<>(plain.options());
    if (stats) {
      options.add("-Dcohort.omp.stats=true");
    }
    List<String> classPath = new ArrayList<>(plain.classPath());
    classPath.addFirst(JavaCommand.entryOf(Omp.class));
    int ranks = part.ranks() == JobPart.ALL_SLOTS && (checksRaces || oneSlot) ? 1 : part.ranks();
    if (ranks != 1) {
      options.addAll(Nodes.jvmOptions());
    }
    OmpPreprocessor preprocessor = new OmpPreprocessor(ranks != 1 || stats, checksRaces);
    return new JobPart(
        ranks,
        new JavaCommand(options, classPath, plain.program(), plain.arguments(), preprocessor),
        part.hosts(),
        environment(part.environment()),
        part.folder());
  }

  private Map<String, String> environment(Map<String, String> given) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().removeIf(name -> !name.startsWith("OMP_"));
    environment.putAll(given);
    if (threads > 0) {
      environment.put(THREADS, String.valueOf(threads));
    }
    try {
      int size = Settings.of(environment).threads().getFirst();
      // Only a team of several can race.
      if (checksRaces && (size == 1 || !environment.containsKey(THREADS))) {
        environment.put(THREADS, String.valueOf(Math.max(2, size)));
      }
    } catch (IllegalArgumentException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
    return environment;
  }

  private ParameterException mistake(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
