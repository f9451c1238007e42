package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A launcher that translates its words into those of {@code cohort run}. */
abstract sealed class ForeignLauncher extends ForeignCommand permits Mpirun, Mpjrun {
  boolean sharesInput = true;

  ForeignLauncher(String name) {
    super(name);
  }

  /** Reads all words, and returns those of {@code cohort run}. */
  abstract List<String> translate() throws IOException;

  @Override
  final int run() throws IOException, InterruptedException {
    return Launcher.runInForeground(request(), sharesInput);
  }

  final JobRequest request() throws IOException {
    var command = new RunCommand();
    Cohort.parserOf(command).parseArgs(translate().toArray(String[]::new));
    JobRequest job = command.request();
    List<JobPart> parts = job.parts().stream().map(ForeignLauncher::fromItsFolder).toList();
    return new JobRequest(
        parts, job.cluster(), job.mapping(), job.timeout(), job.tagOutput(), job.trace());
  }

  static String processors() {
    return Integer.toString(Runtime.getRuntime().availableProcessors());
  }

  /** The originals look for a program from its working folder, and not from the launcher's. */
  private static JobPart fromItsFolder(JobPart part) {
    if (part.folder().isEmpty()) {
      return part;
    }
    Path folder = part.folder().get();
    JavaCommand command = part.command();
    String program = command.program();
    return part.running(
        new JavaCommand(
            command.options(),
            command.classPath().stream().map(entry -> within(folder, entry)).toList(),
            program.matches(".*\\.(jar|java)") ? within(folder, program) : program,
            command.arguments(),
            command.preprocessor()));
  }

  private static String within(Path folder, String path) {
    return folder.resolve(path).toString();
  }
}
