package dev.cohort.launcher.job;

import dev.cohort.launcher.host.Orders;
import dev.cohort.mpi.diagnosis.Watch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks all ranks of a job what they are doing. Several surveys may be under way at once. */
final class Surveys {
  private record Survey(
      int number, boolean detailed, BitSet awaited, Map<Integer, String> answers) {}

  private final int ranks;
  private final List<? extends Orders> hosts;
  private final BitSet live = new BitSet();
  private final BitSet exited = new BitSet();
  private final Map<Integer, Survey> open = new HashMap<>();
  private int count;
  private boolean closed;

  Surveys(int ranks, List<? extends Orders> hosts) {
    this.ranks = ranks;
    this.hosts = hosts;
  }

  /** Awaits a rank's answers from now on, and repeats the questions that it may have missed. */
  void started(int rank) {
    List<Survey> missed;
    synchronized (this) {
      live.set(rank, !exited.get(rank));
      missed = open.values().stream().filter(survey -> survey.awaited.get(rank)).toList();
    }
    missed.forEach(this::ask);
  }

  synchronized void exited(int rank) {
    live.clear(rank);
    exited.set(rank);
    for (Survey survey : open.values()) {
      survey.awaited.clear(rank);
    }
    notifyAll();
  }

  synchronized void answer(int number, int rank, String text) {
    Survey survey = open.get(number);
    if (survey != null) {
      survey.answers.put(rank, text);
      survey.awaited.clear(rank);
      notifyAll();
    }
  }

  /** Ends all waiting for answers. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /**
   * Waits a time at most for the answers, and returns them in the form that {@link Watch} takes.
   */
  List<@Nullable String> take(boolean detailed, long nanos) throws InterruptedException {
    Survey survey;
    synchronized (this) {
      survey = new Survey(count++, detailed, (BitSet) live.clone(), new HashMap<>());
      open.put(survey.number, survey);
    }
    ask(survey);
    return collect(survey, nanos);
  }

  private void ask(Survey survey) {
    for (Orders host : hosts) {
      host.survey(survey.number, survey.detailed);
    }
  }

  private synchronized List<@Nullable String> collect(Survey survey, long nanos)
      throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos;
        left > 0 && !closed && !survey.awaited.isEmpty();
        left = nanos - (System.nanoTime() - start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    open.remove(survey.number);
    List<@Nullable String> answers = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      String missing = survey.awaited.get(rank) ? Watch.SILENT : "";
      answers.add(exited.get(rank) ? null : survey.answers.getOrDefault(rank, missing));
    }
    return answers;
  }
}
