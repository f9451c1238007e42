package dev.cohort.cli;

import static java.util.stream.Collectors.joining;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord;
import dev.cohort.launcher.trace.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cohort jobs}. */
@Command(name = "jobs", description = "List submitted jobs, or show the histories of some.")
final class JobsCommand implements Runnable {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

  @Option(names = "--json", description = "Print an array of objects, with their histories.")
  private boolean json;

  @Option(names = "--timeline", description = "Draw the jobs against processors and time.")
  private boolean timeline;

  @Option(names = "--all", description = "Include the jobs that ended over a day ago.")
  private boolean all;

  @Parameters(paramLabel = "ID", description = "The jobs to show.")
  private List<String> ids = new ArrayList<>();

  @Override
  public void run() {
    List<JobRecord> jobs;
    try (Client client = Client.open()) {
      jobs =
          ids.isEmpty()
              ? client.jobsSince(all ? Instant.EPOCH : Instant.now().minus(Duration.ofDays(1)))
              : ids.stream().map(id -> client.job(id).record()).toList();
    }
    if (json) {
      IO.println(jobs.stream().map(job -> jsonOf(job).text()).collect(joining(",\n", "[", "]")));
    } else if (timeline) {
      IO.print(new JobChart(jobs, Instant.now()).draw());
    } else {
      IO.print(tableOf(jobs));
      for (JobRecord job : ids.isEmpty() ? List.<JobRecord>of() : jobs) {
        IO.print("\n" + historyOf(job));
      }
    }
  }

  private static Table tableOf(List<JobRecord> jobs) {
    Table table = new Table("JOB", "STATE", "N", "NODE", "TIME", "STATUS", "PROGRAM", "NOTE");
    for (JobRecord job : jobs) {
      Instant end = job.last(Kind.ENDED).map(Event::time).orElseGet(Instant::now);
      table.add(
          job.id(),
          nameOf(job.state()),
          job.processors(),
          job.node(),
          job.last(Kind.STARTED).map(start -> Table.clock(start.time(), end)).orElse("-"),
          job.hasEnded() ? job.status() : "-",
          job.name(),
          job.message().lines().findFirst().orElse(""));
    }
    return table;
  }

  private static String historyOf(JobRecord job) {
    Table table = new Table("TIME", "EVENT", "NODE", "PROCESSORS", "NOTE");
    for (Event event : job.history()) {
      table.add(
          TIME.format(event.time()),
          nameOf(event.kind()),
          event.node(),
          Table.ranges(event.processors()),
          event.detail());
    }
    String message = job.message().lines().map(Table::printable).collect(joining("\n"));
    return table + (message.isEmpty() ? "" : message + "\n");
  }

  private static Json jsonOf(JobRecord job) {
    return Json.object(
        "id", job.id(),
        "name", job.name(),
        "state", nameOf(job.state()),
        "processors", job.processors(),
        "nodes", job.nodes(),
        "node", job.node(),
        "status", job.hasEnded() ? job.status() : null,
        "message", job.message(),
        "history", job.history().stream().map(JobsCommand::jsonOf).toList());
  }

  private static Json jsonOf(Event event) {
    return Json.object(
        "time", event.time(),
        "event", nameOf(event.kind()),
        "node", event.node(),
        "processors", event.processors(),
        "detail", event.detail());
  }

  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
