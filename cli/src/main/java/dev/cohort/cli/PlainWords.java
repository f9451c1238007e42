package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The commonest forms of {@code cohort run} and {@code cohort submit}, read without picocli, which
 * takes longer to start than the ranks do. Nothing here reports an error: it declines, and the
 * subcommand then reads the words.
 *
 * @param ranks the value of {@code -n}, or 0
 * @param own the subcommand's own options, with their values
 * @param command the program, with its class path, JVM options and arguments
 */
record PlainWords(int ranks, Map<String, String> own, JavaCommand command) {
  /**
   * Reads the words after the subcommand's name, or returns null.
   *
   * @param takesValue the subcommand's own options, each with whether a value follows it
   * @param usualPath the class path if neither an option nor a variable gives one
   */
  static @Nullable PlainWords read(
      List<String> words, Map<String, Boolean> takesValue, String usualPath) {
    int ranks = 0;
    String classPath = null;
    Map<String, String> own = new HashMap<>();
    List<String> jvmOptions = new ArrayList<>();
    int at = 1;
    for (; at < words.size() && words.get(at).startsWith("-"); at++) {
      String word = words.get(at);
      if (word.startsWith("-D") || word.startsWith("-X") || word.equals("-ea")) {
        jvmOptions.add(word);
      } else if (!takesValue.getOrDefault(word, true)) {
        own.put(word, "");
      } else if (++at == words.size() || words.get(at).startsWith("-")) {
        return null;
      } else if (List.of("-n", "-np").contains(word) && words.get(at).matches("[1-9][0-9]{0,8}")) {
        ranks = Integer.parseInt(words.get(at));
      } else if (List.of("-cp", "-classpath", "--class-path").contains(word)) {
        classPath = words.get(at);
      } else if (!takesValue.containsKey(word) || own.put(word, words.get(at)) != null) {
        return null;
      }
    }
    if (at == words.size() || words.contains(":")) {
      return null;
    }
    List<String> arguments = words.subList(at + 1, words.size());
    List<String> entries = ClassPaths.entriesOf(classPath, usualPath);
    return new PlainWords(
        ranks, own, new JavaCommand(jvmOptions, entries, words.get(at), arguments));
  }
}
