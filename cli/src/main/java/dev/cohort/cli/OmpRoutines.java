package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.Preprocessor;
import dev.cohort.omp.Omp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Lets a source file call OpenMP's routines without {@code --omp}, for its serial run. Only the
 * ranks of a program that does so get their jar.
 */
record OmpRoutines() implements Preprocessor {
  static JobPart offerTo(JobPart part) {
    JavaCommand plain = part.command();
    if (!plain.program().endsWith(".java")) {
      return part;
    }
    List<String> classPath = new ArrayList<>(plain.classPath());
    classPath.add(JavaCommand.entryOf(Omp.class));
    return part.running(
        new JavaCommand(
            plain.options(), classPath, plain.program(), plain.arguments(), new OmpRoutines()));
  }

  @Override
  public List<String> classPath(List<String> given, Map<String, byte[]> compiled) {
    boolean used =
        compiled.values().stream()
            .anyMatch(bytes -> new String(bytes, ISO_8859_1).contains("dev/cohort/omp/"));
    return used ? given : List.copyOf(given.subList(0, given.size() - 1));
  }
}
