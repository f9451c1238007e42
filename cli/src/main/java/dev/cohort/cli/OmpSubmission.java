package dev.cohort.cli;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Submission;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.program.Executable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;

/** Makes a submission of a program with directives, which the executive would not translate. */
final class OmpSubmission {
  private static final String HEADER = "contractor.toml";

  private OmpSubmission() {}

  /**
   * With {@code --threads}, the part's ranks are workers. Else they are one worker's processors.
   */
  static Submission of(JobPart given, OmpOptions omp) throws IOException {
    String program = given.command().program();
    if (program.endsWith(".toml") || Files.exists(Path.of(program, HEADER))) {
      throw new ContractorException(
          "--omp takes a source file, a class or a jar; for a folder, see cohort translate");
    }
    int workers = omp.threads() == 0 ? 1 : Math.max(1, given.ranks());
    JobPart part =
        omp.adapt(
            new JobPart(workers, given.command(), List.of(), given.environment(), given.folder()),
            true);
    Submission submission =
        translated(part.command()).environment(part.environment()).workers(workers);
    if (omp.threads() > 0) {
      submission.processors(Math.clamp((long) workers * omp.threads(), 1, Integer.MAX_VALUE));
    } else if (given.ranks() != JobPart.ALL_SLOTS) {
      submission.processors(given.ranks());
    }
    return submission;
  }

  private static Submission translated(JavaCommand command) throws IOException {
    Executable made = Executable.of(command);
    // A class that starts the main class may stand before it.
    List<String> words = new ArrayList<>(List.of(made.main().split(" ", -1)));
    if (made.compiled().isEmpty() && words.size() == 1) {
      return QueuedJobs.submissionOf(command, false);
    }
    if (command.program().endsWith(".jar")) {
      try (ZipFile jar = new ZipFile(command.program())) {
        if (jar.getEntry(HEADER) != null) {
          throw new ContractorException("--omp on several workers takes no jar with a " + HEADER);
        }
      }
    }
    String main = words.removeFirst();
    words.addAll(command.arguments());
    return QueuedJobs.submissionOf(
            new JavaCommand(made.options(), made.classPath(), main, words), false)
        .classes(made.compiled())
        .name(new File(command.program()).getName());
  }
}
