package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.program.ClassPath;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.SourceProgram;
import dev.cohort.omp.Omp;
import dev.cohort.omp.translate.SourceTree;
import dev.cohort.omp.translate.TranslationException;
import dev.cohort.omp.translate.Translator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cohort translate}. */
@Command(name = "translate", description = "Write the Java that OpenMP's directives become.")
final class TranslateCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-d", "--output"},
      paramLabel = "FOLDER",
      description = "Write the sources, and those that they use, to a folder (default: print one).")
  private @Nullable Path output;

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "The sources' class path (default: CLASSPATH, or the current folder).")
  private @Nullable String classPath;

  @Option(
      names = "--api",
      paramLabel = "openmpi|mpj",
      description = "The sources were written for Open MPI's Java binding or MPJ Express.")
  private @Nullable Api api;

  @Option(names = "--check-races", description = "Add the probes that find races.")
  private boolean checksRaces;

  @Parameters(paramLabel = "SOURCE", description = "A source file, or a folder of them.")
  private Path source = Path.of("");

  @Override
  public Integer call() {
    boolean isFolder = Files.isDirectory(source);
    if (!isFolder && !(Files.isRegularFile(source) && source.toString().endsWith(".java"))) {
      throw new LaunchException("there is no .java file or folder " + source);
    }
    if (isFolder && output == null) {
      throw new ParameterException(spec.commandLine(), "A folder of sources needs -d FOLDER");
    }
    try {
      Path root = isFolder ? source : SourceProgram.rootOf(source);
      if (output == null) {
        System.out.print(translator(root).translate(List.of(source)).get(source));
        System.out.flush();
      } else {
        List<Path> files = new ArrayList<>(SourceTree.sourcesIn(source));
        Path written = output.toAbsolutePath().normalize();
        if (!source.toAbsolutePath().normalize().startsWith(written)) {
          files.removeIf(file -> file.toAbsolutePath().normalize().startsWith(written));
        }
        Map<Path, String> texts = SourceTree.translate(translator(root), root, files);
        SourceTree.write(texts, root, output, UTF_8);
      }
      return 0;
    } catch (TranslationException | IOException e) {
      String cause = e instanceof IOException ? e.toString() : e.getMessage();
      throw new LaunchException("cannot translate %s%n%s".formatted(source, cause), e);
    }
  }

  private Translator translator(Path root) throws IOException {
    List<String> entries = new ArrayList<>(Executable.cohort());
    entries.add(JavaCommand.entryOf(Omp.class));
    entries.addAll(api == null ? List.of() : api.classPath());
    entries.addAll(ClassPaths.entriesOf(classPath, "."));
    return new Translator(
        ClassPath.expand(entries),
        List.of(root),
        SourceProgram.javacOptions(List.of()),
        UTF_8,
        checksRaces ? Translator.Mode.CHECK_RACES : Translator.Mode.READ);
  }
}
