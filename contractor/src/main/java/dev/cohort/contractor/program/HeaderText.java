package dev.cohort.contractor.program;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.LaunchException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
        nodes(),
        workers.isEmpty() ? contractor.toString() : workers,
        program("manager"),
        program("coordinator"),
        classPath(),
        jvmOptions());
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

  private List<String> nodes() {
    List<String> nodes = texts("nodes");
    try {
      nodes.forEach(node -> new Host(node, 1));
    } catch (LaunchException e) {
      throw error("nodes", String.valueOf(e.getMessage()));
    }
    return nodes;
  }

  private String program(String key) {
    String program = text(key, "");
    if (Header.isFile(program)) {
      return existing(key, program);
    }
    if (toml.contains(key) && !program.matches(CLASS_NAME)) {
      throw error(key, key + " must be a .java file, a .jar file or a class name");
    }
    return program;
  }

  private List<String> classPath() {
    List<String> entries = new ArrayList<>(List.of(contractor.toString()));
    for (String entry : texts("class-path")) {
      entries.add(
          entry.endsWith("*")
              ? existing("class-path", entry.substring(0, entry.length() - 1)) + "/*"
              : existing("class-path", entry));
    }
    return entries;
  }

  private List<String> jvmOptions() {
    List<String> options = texts("jvm-options");
    for (String option : options) {
      if (!option.startsWith("-")) {
        throw error("jvm-options", "'" + option + "' is no option; write each as one word");
      }
    }
    return options;
  }

  private String existing(String key, String name) {
    Path path = folder.resolve(name).normalize();
    if (!Files.exists(path)) {
      throw error(key, "there is no file " + path);
    }
    return path.toString();
  }

  private String text(String key, String fallback) {
    return checked(key, Objects.requireNonNullElse(toml.get(key), fallback), "a text in quotes");
  }

  private List<String> texts(String key) {
    String form = "a list of texts, as in [\"a\", \"b\"]";
    if (toml.get(key) instanceof TomlArray array) {
      return array.toList().stream().map(element -> checked(key, element, form)).toList();
    }
    if (toml.contains(key)) {
      throw error(key, key + " must be " + form);
    }
    return List.of();
  }

  private String checked(String key, Object value, String form) {
    if (!(value instanceof String text)) {
      throw error(key, key + " must be " + form);
    }
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw error(key, key + " is not UTF-8 text: save the file as UTF-8");
    }
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw error(key, key + " has a control character; for a backslash, write two");
    }
    return text;
  }

  private ContractorException error(String key, String message) {
    TomlPosition position = toml.inputPositionOf(List.of(key));
    return error(position == null ? 1 : position.line(), message);
  }

  private ContractorException error(int line, String message) {
    return new ContractorException(source + ", line " + line + ": " + message);
  }
}
