package dev.cohort.omp.translate;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Translates a folder of sources into another, as a step of a build.
 *
 * <p>Usage: {@code java -cp CLASS_PATH dev.cohort.omp.translate.SourceTree FROM TO
 * [JAVAC_OPTION...]}
 */
public final class SourceTree {
  /** Lists the files that the last translation wrote, so that no others are ever removed. */
  private static final String WRITTEN = ".translated";

  private SourceTree() {}

  /** Translates against this JVM's class path. A module that has no sources is left alone. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length < 2) {
      System.err.println("usage: SourceTree FROM TO [JAVAC_OPTION...]");
      System.exit(2);
    }
    Path from = Path.of(arguments[0]);
    List<String> options = List.of(arguments).subList(2, arguments.length);
    int named = options.indexOf("-encoding") + 1;
    Charset encoding = named == 0 ? StandardCharsets.UTF_8 : Charset.forName(options.get(named));
    List<Path> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of)
            .toList();
    if (Files.exists(from)) {
      Translator translator =
          new Translator(classPath, List.of(from), options, encoding, Translator.Mode.BUILD);
      try {
        write(translate(translator, from, sourcesIn(from)), from, Path.of(arguments[1]), encoding);
      } catch (TranslationException e) {
        System.err.println(e.getMessage());
        System.exit(1);
      }
    }
  }

  /** Returns the source files in a folder and below it. */
  public static List<Path> sourcesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> file.toString().endsWith(".java") && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }

  /** Returns the texts of some files, and of those that they use, by their paths below a root. */
  public static Map<Path, String> translate(Translator translator, Path root, List<Path> files)
      throws TranslationException, IOException {
    Map<Path, String> texts = new TreeMap<>();
    List<Path> classes = new ArrayList<>();
    for (Path file : files) {
      if (file.endsWith("module-info.java")) {
        texts.put(below(root, file), Files.readString(file, translator.encoding()));
      } else {
        classes.add(file);
      }
    }
    if (!classes.isEmpty()) {
      translator.translate(classes).forEach((file, text) -> texts.put(below(root, file), text));
    }
    return texts;
  }

  /** Writes the files that changed, and removes earlier translations whose sources are gone. */
  public static void write(Map<Path, String> texts, Path from, Path to, Charset encoding)
      throws TranslationException, IOException {
    Path list = to.resolve(WRITTEN);
    List<String> written =
        new ArrayList<>(Files.exists(list) ? Files.readAllLines(list) : List.of());
    for (Path name : texts.keySet()) {
      if (Files.exists(to.resolve(name)) && !written.contains(name.toString())) {
        throw new TranslationException(
            "will not replace %s, which is no translation: choose another folder"
                .formatted(to.resolve(name)));
      }
    }
    for (String name : written) {
      if (!Files.exists(from.resolve(name)) && !texts.containsKey(Path.of(name))) {
        Files.deleteIfExists(to.resolve(name));
      }
    }
    texts.keySet().forEach(name -> written.add(name.toString()));
    Files.createDirectories(to);
    Files.write(
        list,
        written.stream().distinct().filter(name -> Files.exists(from.resolve(name))).toList());
    for (Map.Entry<Path, String> text : texts.entrySet()) {
      Path file = to.resolve(text.getKey());
      byte[] bytes = text.getValue().getBytes(encoding);
      if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, bytes);
      }
    }
  }

  private static Path below(Path root, Path file) {
    return root.toAbsolutePath().normalize().relativize(file.toAbsolutePath().normalize());
  }
}
