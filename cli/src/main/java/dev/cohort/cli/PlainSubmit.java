package dev.cohort.cli;

import dev.cohort.contractor.Submission;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code cohort submit}, for {@link PlainWords}. */
record PlainSubmit(Submission submission, boolean waits) {
  private static final String NODES = "--nodes";
  private static final String WAIT = "--wait";

  /** Returns what words that begin with {@code submit} ask for, or null if it declines. */
  static @Nullable PlainSubmit read(List<String> words) {
    PlainWords plain = PlainWords.read(words, Map.of(NODES, true, WAIT, false), "");
    if (plain == null) {
      return null;
    }
    Submission submission = QueuedJobs.submissionOf(plain.command(), false);
    String nodes = plain.own().get(NODES);
    if (nodes != null) {
      submission.nodes(nodes.split(",", -1));
    }
    if (plain.ranks() > 0) {
      submission.processors(plain.ranks());
    }
    return new PlainSubmit(submission, plain.own().containsKey(WAIT));
  }

  int execute() {
    return QueuedJobs.submit(submission, waits, null);
  }
}
