package dev.cohort.cli;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Draws jobs as letters, with processors down the side and time across. */
final class JobChart {
  private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  private static final int WIDTH = 60;

  private record Bar(char letter, JobRecord job, Event start, Instant end) {}

  private final List<Bar> bars = new ArrayList<>();

  JobChart(List<JobRecord> jobs, Instant now) {
    for (JobRecord job : jobs) {
      Instant end = job.last(Kind.ENDED).map(Event::time).orElse(now);
      char letter = LETTERS.charAt(bars.size() % LETTERS.length());
      job.last(Kind.STARTED).ifPresent(start -> bars.add(new Bar(letter, job, start, end)));
    }
  }

  String draw() {
    if (bars.isEmpty()) {
      return "No job has started.\n";
    }
    Instant first = Collections.min(bars.stream().map(bar -> bar.start.time()).toList());
    Instant last = Collections.max(bars.stream().map(Bar::end).toList());
    long span = Math.max(1, Duration.between(first, last).toMillis());
    String length = seconds(span);
    Table chart =
        new Table("NODE", "PROCESSORS", "0" + " ".repeat(WIDTH - 1 - length.length()) + length);
    Table legend = new Table("", "JOB", "STATE", "START", "END", "PROGRAM");
    Map<String, SortedMap<Integer, char[]>> nodes = new TreeMap<>();
    Map<Bar, char[]> unplaced = new LinkedHashMap<>();
    for (Bar bar : bars) {
      long from = Duration.between(first, bar.start.time()).toMillis();
      long to = Duration.between(first, bar.end).toMillis();
      int left = Math.clamp(Math.round((double) from * WIDTH / span), 0, WIDTH - 1);
      int right = Math.clamp(Math.round((double) to * WIDTH / span), left + 1, WIDTH);
      var rows = nodes.computeIfAbsent(bar.start.node(), _ -> new TreeMap<>());
      for (int processor : bar.start.processors()) {
        Arrays.fill(rows.computeIfAbsent(processor, _ -> emptyRow()), left, right, bar.letter);
      }
      if (bar.start.processors().isEmpty()) {
        Arrays.fill(unplaced.computeIfAbsent(bar, _ -> emptyRow()), left, right, bar.letter);
      }
      String state = JobsCommand.nameOf(bar.job.state());
      legend.add(bar.letter, bar.job.id(), state, seconds(from), seconds(to), bar.job.name());
    }
    nodes.forEach((node, rows) -> addRows(chart, node, rows));
    unplaced.forEach(
        (bar, row) -> chart.add(bar.start.node(), "any " + bar.job.processors(), new String(row)));
    return chart + "\n" + legend;
  }

  /** Processors that did the same share a row. */
  private static void addRows(Table chart, String node, Map<Integer, char[]> rows) {
    Map<String, List<Integer>> alike = new LinkedHashMap<>();
    rows.forEach(
        (processor, row) ->
            alike.computeIfAbsent(new String(row), _ -> new ArrayList<>()).add(processor));
    alike.forEach((row, processors) -> chart.add(node, Table.ranges(processors), row));
  }

  private static char[] emptyRow() {
    return ".".repeat(WIDTH).toCharArray();
  }

  private static String seconds(long millis) {
    return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
  }
}
