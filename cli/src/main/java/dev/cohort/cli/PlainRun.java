package dev.cohort.cli;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commonest forms of {@code cohort run} without picocli, which takes longer to start than
 * the ranks do. It reports no errors: it declines, and {@link RunCommand} then reads the words.
 */
final class PlainRun {
  private int ranks;
  private String classPath = System.getenv().getOrDefault("CLASSPATH", ".");
  private @Nullable Api api;
  private final List<String> jvmOptions = new ArrayList<>();

  private PlainRun() {}

  /** Returns the job that the command's words ask for, or null if it declines. */
  static @Nullable JobRequest request(List<String> words) {
    try {
      return words.indexOf("run") != 0 || words.contains(":") ? null : new PlainRun().read(words);
    } catch (LaunchException e) {
      return null;
    }
  }

  private @Nullable JobRequest read(List<String> words) {
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      if (!word.startsWith("-")) {
        return ranks == 0 ? null : job(word, words.subList(i + 1, words.size()));
      }
      if (word.startsWith("-D") || word.startsWith("-X") || word.equals("-ea")) {
        jvmOptions.add(word);
      } else if (++i == words.size() || words.get(i).startsWith("-") || !set(word, words.get(i))) {
        return null;
      }
    }
    return null;
  }

  private boolean set(String option, String value) {
    switch (option) {
      case "-n", "-np" -> {
        ranks = value.matches("[1-9][0-9]{0,8}") ? Integer.parseInt(value) : 0;
        return ranks > 0;
      }
      case "-cp", "-classpath", "--class-path" -> classPath = value;
      case "--api" -> api = Api.named(value);
      default -> {
        return false;
      }
    }
    return true;
  }

  private JobRequest job(String program, List<String> arguments) {
    var command = new JavaCommand(jvmOptions, JavaCommand.splitPath(classPath), program, arguments);
    var part = OmpRoutines.offerTo(new JobPart(ranks, api == null ? command : api.adapt(command)));
    Cluster cluster = Cluster.of(System.getenv());
    return new JobRequest(List.of(part), cluster, Mapping.DEFAULT, Optional.empty(), false);
  }
}
