package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Preprocessor;
import dev.cohort.omp.translate.Nodes;
import dev.cohort.omp.translate.Reach;
import dev.cohort.omp.translate.TranslationException;
import dev.cohort.omp.translate.Translator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.JavaFileObject;

/**
 * Translates a program's directives, and makes its ranks the nodes of one team. A program that uses
 * MPI itself runs on every rank instead, each with a team of its own.
 *
 * @param onNodes whether the job may have several ranks, or counts its traffic
 * @param checksRaces whether to watch the program for races
 */
record OmpPreprocessor(boolean onNodes, boolean checksRaces) implements Preprocessor {
  @Override
  public Optional<List<JavaFileObject>> sources(
      Path file, Path root, List<Path> classPath, List<String> javacOptions) throws IOException {
    Translator.Mode mode = checksRaces ? Translator.Mode.CHECK_RACES : Translator.Mode.RUN;
    Translator translator = new Translator(classPath, List.of(root), javacOptions, UTF_8, mode);
    try {
      return Optional.of(Translator.asSources(translator.translate(List.of(file))));
    } catch (TranslationException e) {
      throw new LaunchException("cannot compile %s%n%s".formatted(file, e.getMessage()), e);
    }
  }

  @Override
  public Optional<String> starter(String main, Map<String, byte[]> compiled, List<Path> classPath)
      throws IOException {
    if (main.contains("/")) {
      if (onNodes) {
        throw new LaunchException("--omp on several ranks needs the program on the class path");
      }
      return Optional.empty();
    }
    if (!onNodes && !compiled.isEmpty()) {
      return Optional.empty();
    }
    Reach reach = Reach.of(main, compiled, classPath);
    if (compiled.isEmpty() && reach.isFound() && !reach.isTranslated()) {
      System.err.println(
          "cohort: warning: no directive of %s was translated when it was built".formatted(main));
    }
    if (!onNodes || !reach.isFound() || reach.usesMpi()) {
      return Optional.empty();
    }
    if (checksRaces) {
      throw new LaunchException("--check-races runs on one node: leave out -n and --stats");
    }
    return Optional.of(Nodes.STARTER);
  }
}
