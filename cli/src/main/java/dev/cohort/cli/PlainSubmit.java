package dev.cohort.cli;

import dev.cohort.contractor.Submission;
import dev.cohort.launcher.JavaCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commonest forms of {@code cohort submit} without picocli, which would take most of the
 * command's time. It reports no errors: it declines, and {@link SubmitCommand} reads the words.
 */
record PlainSubmit(Submission submission, boolean waits) {
  /** Returns what words that begin with {@code submit} ask for, or null if it declines. */
  static @Nullable PlainSubmit read(List<String> words) {
    Map<String, String> values = new HashMap<>();
    List<String> jvmOptions = new ArrayList<>();
    boolean waits = false;
    int at = 1;
    for (; at < words.size() && words.get(at).startsWith("-"); at++) {
      String word = words.get(at);
      if (word.equals("--wait")) {
        waits = true;
      } else if (word.startsWith("-D") || word.startsWith("-X")) {
        jvmOptions.add(word);
      } else if (!List.of("-n", "-cp", "--nodes").contains(word)
          || ++at == words.size()
          || words.get(at).startsWith("-")
          || values.put(word, words.get(at)) != null) {
        return null;
      }
    }
    String count = values.get("-n");
    if (at == words.size() || (count != null && !count.matches("[1-9][0-9]{0,8}"))) {
      return null;
    }
    String[] arguments = words.subList(at + 1, words.size()).toArray(new String[0]);
    Submission submission =
        Submission.of(words.get(at), arguments)
            .classPath(classPathOr(values.get("-cp")))
            .jvmOptions(jvmOptions);
    String nodes = values.get("--nodes");
    if (nodes != null) {
      submission.nodes(nodes.split(",", -1));
    }
    return new PlainSubmit(
        count == null ? submission : submission.processors(Integer.parseInt(count)), waits);
  }

  static List<String> classPathOr(@Nullable String given) {
    return JavaCommand.splitPath(
        given != null ? given : System.getenv().getOrDefault("CLASSPATH", ""));
  }

  int execute() {
    return QueueCommands.submit(submission, waits, null);
  }
}
