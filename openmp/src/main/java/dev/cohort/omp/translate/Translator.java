package dev.cohort.omp.translate;

import static java.util.stream.Collectors.joining;

import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.ThreadPrivateFields;
import dev.cohort.omp.directive.Comments;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.emit.Emitter;
import dev.cohort.omp.source.Compilation;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.VariableElement;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Translates Java with directives into Java that calls the runtime, line for line.
 *
 * @param classPath what the sources need to compile
 * @param sourcePath the folders in which to look for further sources that they use
 * @param options further options for javac
 * @param encoding the sources' character set
 * @param mode what the result is for
 */
public record Translator(
    List<Path> classPath,
    List<Path> sourcePath,
    List<String> options,
    Charset encoding,
    Mode mode) {
  /** What a translation is for. */
  public enum Mode {
    /** For a compiler that follows at once, and finds any errors in clauses' expressions. */
    RUN,
    /** The same, with probes that find races. */
    CHECK_RACES,
    /** For reading. The result is known to compile. */
    READ,
    /** For a build, in which an annotation processor may yet supply what the sources lack. */
    BUILD
  }

  /** Returns the text of each file, and of those that it brought in from the source path. */
  public Map<Path, String> translate(List<Path> files) throws TranslationException, IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new TranslationException("this Java has no compiler");
    }
    try (StandardJavaFileManager manager = javac.getStandardFileManager(null, null, encoding)) {
      manager.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      manager.setLocationFromPaths(StandardLocation.SOURCE_PATH, sourcePath);
      JavaFileManager plain = withoutModule(manager);
      Compilation original =
          Compilation.of(javac, plain, options, manager.getJavaFileObjectsFromPaths(files));
      Set<VariableElement> threadPrivate = new HashSet<>();
      original.sources().forEach(each -> threadPrivate.addAll(ThreadPrivateFields.compiled(each)));
      // The next compiler has more to go by: generated sources, or the uses of such fields mended.
      if (original.sources().isEmpty() || (mode != Mode.BUILD && threadPrivate.isEmpty())) {
        requireNoErrors(original);
      }
      Map<Path, String> texts;
      try {
        texts = edit(original.sources(), threadPrivate);
      } catch (TranslationException e) {
        throw new TranslationException(
            Stream.concat(
                    Stream.of(e.getMessage()), original.errors().stream().map(Object::toString))
                .collect(joining(System.lineSeparator())));
      }
      if (mode == Mode.READ) {
        requireNoErrors(Compilation.of(javac, plain, options, asSources(texts)));
      }
      return texts;
    }
  }

  /** Returns translated texts as sources for the compiler, under their originals' names. */
  public static List<JavaFileObject> asSources(Map<Path, String> texts) {
    return texts.entrySet().stream().map(each -> asSource(each.getKey(), each.getValue())).toList();
  }

  private static JavaFileObject asSource(Path file, String text) {
    return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      @Override
      public String getName() {
        return file.toString();
      }
    };
  }

  private Map<Path, String> edit(List<Source> sources, Set<VariableElement> threadPrivate)
      throws TranslationException {
    List<String> errors = new ArrayList<>();
    Map<Source, List<Directive>> directives = new LinkedHashMap<>();
    for (Source source : sources) {
      attempt(
          source,
          errors,
          () -> {
            List<Directive> found = Comments.directivesIn(source.text());
            threadPrivate.addAll(ThreadPrivateFields.declaredIn(source, found));
            directives.put(source, found);
          });
    }
    Map<Source, Analysis> analyses = new LinkedHashMap<>();
    Set<VariableElement> copied = new HashSet<>();
    directives.forEach(
        (source, found) ->
            attempt(
                source,
                errors,
                () -> {
                  Analysis analysis = new Analysis(source, found, threadPrivate);
                  analysis.mistakes().stream()
                      .sorted(Comparator.comparingInt(Mistake::position))
                      .forEach(mistake -> errors.add(source.describe(mistake)));
                  analyses.put(source, analysis);
                  copied.addAll(analysis.copiedFields());
                }));
    requireNone(errors);
    Map<Path, String> texts = new LinkedHashMap<>();
    boolean probes = mode == Mode.CHECK_RACES;
    analyses.forEach(
        (source, analysis) -> {
          attempt(
              source, errors, () -> Emitter.edit(source, analysis, threadPrivate, copied, probes));
          texts.put(source.path(), source.edits().isEmpty() ? source.text() : source.edited());
        });
    requireNone(errors);
    return texts;
  }

  private static void attempt(Source source, List<String> errors, Runnable step) {
    try {
      step.run();
    } catch (Mistake mistake) {
      errors.add(source.describe(mistake));
    }
  }

  private static void requireNoErrors(Compilation compilation) throws TranslationException {
    requireNone(compilation.errors().stream().map(Object::toString).toList());
  }

  private static void requireNone(List<String> errors) throws TranslationException {
    if (!errors.isEmpty()) {
      throw new TranslationException(String.join(System.lineSeparator(), errors));
    }
  }

  /** Hides a module declaration on the source path, since all else is on the class path. */
  private static JavaFileManager withoutModule(JavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public @Nullable JavaFileObject getJavaFileForInput(
          Location location, String className, JavaFileObject.Kind kind) throws IOException {
        return className.equals("module-info")
                && (location == StandardLocation.SOURCE_PATH
                    || location == StandardLocation.CLASS_OUTPUT)
            ? null
            : super.getJavaFileForInput(location, className, kind);
      }
    };
  }
}
