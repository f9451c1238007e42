package dev.cohort.contractor.program;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.LaunchException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/** Reads a {@code contractor.toml}. Every error names its line. */
final class HeaderText {
  private static final List<String> KEYS =
      List.of(
          "name",
          "processors",
          "shape",
          "nodes",
          "workers",
          "manager",
          "coordinator",
          "class-path",
          "jvm-options");

  private static final String CLASS_NAME =
      "\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*(?<!\\.class|\\.)";

  private static final char UNDECODABLE = '\uFFFD';

  private final String source;
  private final Path contractor;
  private final boolean isJar;
  private final Path folder;
  private final TomlParseResult toml;

  /** Takes the text of the header of a folder or a jar, and what to call it in errors. */
  HeaderText(String source, String text, Path contractor) {
    this.source = source;
    this.contractor = contractor;
    isJar = !Files.isDirectory(contractor);
    folder = isJar ? contractor.resolveSibling("") : contractor;
    if (text.contains("\0")) {
      throw error(1, "this is not UTF-8 text: save the file as UTF-8");
    }
    try {
      toml = Toml.parse(text.replaceFirst("^\uFEFF", ""));
    } catch (StackOverflowError e) {
      throw error(1, "its values are nested too deeply");
    }
  }

  Header header() {
    if (toml.hasErrors()) {
      TomlParseError first = toml.errors().getFirst();
      throw error(first.position().line(), String.valueOf(first.getMessage()));
    }
    for (String key : toml.keySet()) {
      if (!KEYS.contains(key)) {
        throw error(key, "there is no key '" + key + "'; there are " + String.join(", ", KEYS));
      }
    }
    String workers = program("workers");
    if (workers.isEmpty() && !isJar) {
      throw error(1, "the header must name the workers' program, as in workers = \"Main.java\"");
    }
    return new Header(
        text("name", String.valueOf(contractor.getFileName())),
        processors(),
        shape(),
        texts("nodes", HeaderText::node),
        workers.isEmpty() ? contractor.toString() : workers,
        program("manager"),
        program("coordinator"),
        classPath(),
        texts("jvm-options", HeaderText::jvmOption),
        origin());
  }

  private Origin origin() {
    // A jar's header need not name its workers, but is still what asks for its Main-Class.
    Map<String, Integer> lines = new HashMap<>(Map.of("workers", 1));
    toml.keySet().forEach(key -> lines.put(key, lineOf(key)));
    return new Origin(source, lines);
  }

  private int processors() {
    if (Objects.requireNonNullElse(toml.get("processors"), 1L) instanceof Long count
        && count >= 1
        && count <= Header.MOST_PROCESSORS) {
      return count.intValue();
    }
    throw error(
        "processors",
        "processors must be a whole number from 1 to "
            + Header.MOST_PROCESSORS
            + (toml.isString("processors") ? ", not in quotes" : ""));
  }

  private Shape shape() {
    String name = text("shape", "scattered");
    for (Shape shape : Shape.values()) {
      if (shape.name().equalsIgnoreCase(name)) {
        return shape;
      }
    }
    throw error(
        "shape",
        "shape must be \"scattered\" or, for contiguous processors, \"cache\" or \"numa\", not \""
            + name
            + "\"");
  }

  private static String node(String name) {
    var _ = new Host(name, 1);
    return name;
  }

  private String program(String key) {
    String program = text(key, "");
    if (Header.isFile(program)) {
      return at(lineOf(key), program, this::existing);
    }
    if (toml.contains(key) && !program.matches(CLASS_NAME)) {
      throw error(key, key + " must be a .java file, a .jar file or a class name");
    }
    return program;
  }

  private List<String> classPath() {
    List<String> entries = new ArrayList<>(List.of(contractor.toString()));
    entries.addAll(texts("class-path", this::entry));
    return entries;
  }

  private String entry(String name) {
    return name.endsWith("*")
        ? existing(name.substring(0, name.length() - 1)) + "/*"
        : existing(name);
  }

  private static String jvmOption(String word) {
    if (!word.startsWith("-")) {
      throw new ContractorException("'" + word + "' is no option; write each as one word");
    }
    return word;
  }

  private String existing(String name) {
    Path path = folder.resolve(name).normalize();
    if (!Files.exists(path)) {
      throw new ContractorException("there is no file " + path);
    }
    return path.toString();
  }

  private String text(String key, String fallback) {
    Object value = Objects.requireNonNullElse(toml.get(key), fallback);
    return checked(key, lineOf(key), value, "a text in quotes");
  }

  private List<String> texts(String key, UnaryOperator<String> reader) {
    String form = "a list of texts, as in [\"a\", \"b\"]";
    if (toml.get(key) instanceof TomlArray array) {
      List<String> texts = new ArrayList<>();
      for (int i = 0; i < array.size(); i++) {
        int line = Objects.requireNonNull(array.inputPositionOf(i)).line();
        texts.add(at(line, checked(key, line, array.get(i), form), reader));
      }
      return texts;
    }
    if (toml.contains(key)) {
      throw error(key, key + " must be " + form);
    }
    return List.of();
  }

  /** Reads a value, and adds its line to any error. */
  private String at(int line, String value, UnaryOperator<String> reader) {
    try {
      return reader.apply(value);
    } catch (ContractorException | LaunchException | InvalidPathException e) {
      throw error(line, String.valueOf(e.getMessage()));
    }
  }

  private String checked(String key, int line, Object value, String form) {
    if (!(value instanceof String text)) {
      throw error(line, key + " must be " + form);
    }
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw error(line, key + " is not UTF-8 text: save the file as UTF-8");
    }
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw error(line, key + " has a control character; for a backslash, write two");
    }
    return text;
  }

  private int lineOf(String key) {
    TomlPosition position = toml.inputPositionOf(List.of(key));
    return position == null ? 1 : position.line();
  }

  private ContractorException error(String key, String message) {
    return error(lineOf(key), message);
  }

  private ContractorException error(int line, String message) {
    return Origin.errorIn(source, List.of(line), message);
  }
}
