package dev.cohort.cli;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code cohort run}, for {@link PlainWords}. */
final class PlainRun {
  private static final String API = "--api";

  private PlainRun() {}

  /** Returns the job that the command's words ask for, or null if it declines. */
  static @Nullable JobRequest request(List<String> words) {
    PlainWords plain =
        words.indexOf("run") == 0 ? PlainWords.read(words, Map.of(API, true), ".") : null;
    if (plain == null || plain.ranks() == 0) {
      return null;
    }
    try {
      String api = plain.own().get(API);
      JavaCommand command = api == null ? plain.command() : Api.named(api).adapt(plain.command());
      List<JobPart> parts = List.of(new JobPart(plain.ranks(), command));
      return new JobRequest(
          parts, Cluster.of(System.getenv()), Mapping.DEFAULT, Optional.empty(), false);
    } catch (LaunchException e) {
      return null;
    }
  }
}
