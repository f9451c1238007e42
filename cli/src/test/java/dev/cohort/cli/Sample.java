package dev.cohort.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A block of Java in the README or the docs. docs/testing.md says how such blocks are written.
 *
 * @param place its page and line
 * @param code the block, within what its comment supplies
 * @param commands the commands that the page gives for it
 * @param output the lines that the page says they print
 */
record Sample(String place, String code, List<String> commands, List<String> output) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?ms)(?:^ *<!-- sample\\s((?:(?!-->).)*+)-->\\s*)?^ *```java\\n(.*?)^ *```$"
              + "(?:\\s*```console\\n(.*?)^ *```$)?");

  private static final Pattern COMMAND = Pattern.compile("(?m)^ *\\$ (.*)\\n");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\\n");
  private static final Pattern MEMBER = Pattern.compile("(?m)^static .*\\n(?:[ }].*\\n)*");

  static List<Sample> all() throws IOException {
    List<Sample> samples = new ArrayList<>(in(Path.of("../README.md")));
    try (Stream<Path> files = Files.walk(Path.of("../docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        samples.addAll(in(page));
      }
    }
    return samples;
  }

  private static List<Sample> in(Path page) throws IOException {
    return in(page.getFileName().toString(), Files.readString(page));
  }

  static List<Sample> in(String page, String text) {
    return BLOCK
        .matcher(text)
        .results()
        .map(block -> of(page + ":" + text.substring(0, block.start(2)).lines().count(), block))
        .toList();
  }

  private static Sample of(String place, MatchResult block) {
    String comment = Objects.requireNonNullElse(block.group(1), "") + "\n";
    String console = Objects.requireNonNullElse(block.group(3), "");
    String around = without(COMMAND, comment);
    String shown = block.group(2);
    return new Sample(
        place,
        around.contains("SAMPLE") ? around.replace("SAMPLE", "\n" + shown) : around + shown,
        COMMAND.matcher(comment + console).results().map(command -> command.group(1)).toList(),
        without(COMMAND, console).lines().toList());
  }

  boolean isProgram() {
    return code.contains("void main(");
  }

  boolean isTest() {
    return code.contains("@MpiTest");
  }

  /** Returns a test as it is, and statements as a {@code Program} that takes a folder. */
  String asClass(String inPackage) {
    if (isTest()) {
      return "package " + inPackage + ";\n" + code;
    }
    return """
        package %s;
        import module java.base;
        import dev.cohort.mpi.*;
        %s
        public record Statements(Path folder) implements Program {
        %s
        @Override public void run(Comm world) throws Exception {
        %s
        }}
        """
        .formatted(
            inPackage,
            only(IMPORT, code),
            only(MEMBER, code),
            without(MEMBER, without(IMPORT, code)));
  }

  private static String only(Pattern lines, String text) {
    return lines.matcher(text).results().map(MatchResult::group).collect(Collectors.joining());
  }

  private static String without(Pattern lines, String text) {
    return lines.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return place;
  }
}
