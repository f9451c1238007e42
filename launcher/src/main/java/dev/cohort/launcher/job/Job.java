package dev.cohort.launcher.job;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.Streams;
import dev.cohort.launcher.host.HostJob;
import dev.cohort.launcher.host.HostPlan;
import dev.cohort.launcher.host.Reports;
import dev.cohort.launcher.host.Site;
import dev.cohort.launcher.host.Whereabouts;
import dev.cohort.launcher.output.JobOutput;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.Task;
import dev.cohort.launcher.remote.Baggage;
import dev.cohort.launcher.remote.RemoteSite;
import dev.cohort.launcher.remote.Shell;
import dev.cohort.launcher.trace.Trace;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.JobFolder;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a job: places its ranks, has each host start its own, and ends them together. */
public final class Job {
  /** The ranks' property that has their spawned jobs reach hosts as this job does. */
  static final String SSH_PROPERTY = "cohort.ssh";

  /** How long an exiting JVM waits for its jobs to clean up. */
  static final long SHUTDOWN_MILLIS = 3000;

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final JobRequest request;
  private final @Nullable String parent;
  private final Streams streams;
  private final JobState state;
  private final JobOutput output;
  private final Map<String, Site> sites = new HashMap<>();
  private final Map<String, Integer> cores = new HashMap<>();
  private final CountDownLatch cleanedUp = new CountDownLatch(1);
  private final @Nullable Trace trace;
  private @Nullable Site local;
  private @Nullable Baggage baggage;

  /**
   * Prepares a job, and starts nothing yet.
   *
   * @param parent what the ranks of a spawned job are told of their parent
   */
  public Job(JobRequest request, Streams streams, @Nullable String parent) {
    this.request = request;
    this.parent = parent;
    this.streams = streams;
    state = new JobState(request.timeout());
    trace = request.trace().isEmpty() ? null : new Trace(request.trace().get(), title());
    state.traceTo(trace);
    output = new JobOutput(streams.out(), streams.err(), request.tagOutput(), this::outputBroke);
  }

  /** Runs the job to its end, given its programs in the order of the request's parts. */
  public Outcome run(List<Executable> programs) throws InterruptedException {
    boolean succeeded = false;
    try {
      learnCores();
      if (!state.hasFailed()) {
        List<List<Host>> placed = Placement.of(request, host -> cores.getOrDefault(host.key(), 1));
        checkDebugged(programs.getFirst(), placed.stream().mapToInt(List::size).sum());
        Map<Site, Site> merged = mergeSites(placed);
        if (!state.hasFailed()) {
          start(programs, placed, merged);
        }
      }
      if (!state.awaitEnd(Watchman.PERIOD_NANOS)) {
        Thread.ofPlatform().daemon().name("cohort-watch").start(new Watchman(state, output));
        state.awaitEnd(Long.MAX_VALUE);
      }
      succeeded = !state.hasFailed();
    } finally {
      state.close();
      for (Site site : sites.values()) {
        site.end(succeeded);
      }
      for (Site site : sites.values()) {
        site.awaitEnd();
      }
      cleanedUp.countDown();
    }
    Outcome traced = trace == null ? null : trace.write(state.outcome());
    output.drain();
    if (parent != null) {
      output.endOutputLine();
    }
    if (parent != null || state.hasFailed()) {
      output.endErrorLine();
    }
    return traced == null ? state.outcome() : traced;
  }

  /** Ends the job with no message. */
  public void cancel() {
    state.cancel();
  }

  /** Ends the job because this JVM is exiting, as it does after Ctrl-C, and waits a while. */
  public void cancelAtExit() {
    cancel();
    try {
      boolean _ = cleanedUp.await(SHUTDOWN_MILLIS, TimeUnit.MILLISECONDS);
      if (trace != null) {
        trace.awaitWritten();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Asks the hosts whose slots are their cores. All others are reached only if they get ranks. */
  private void learnCores() throws InterruptedException {
    Map<String, Future<Integer>> answers = new HashMap<>();
    for (JobPart part : request.parts()) {
      for (Host host : Placement.hostsOf(part, request)) {
        if (host.slots() == Host.CORES && request.mapping().ranksPerHost() == 0) {
          answers.put(host.key(), siteOf(host).cores());
        }
      }
    }
    for (Map.Entry<String, Future<Integer>> answer : answers.entrySet()) {
      if (!arrives(answer.getValue())) {
        return;
      }
      cores.put(answer.getKey(), answer.getValue().resultNow());
    }
  }

  /** Finds the sites that lead to the same host as another, and returns that other for each. */
  private Map<Site, Site> mergeSites(List<List<Host>> placed) throws InterruptedException {
    SequencedSet<Site> busy = new LinkedHashSet<>();
    for (List<Host> hosts : placed) {
      for (Host host : hosts) {
        busy.add(siteOf(host));
      }
    }
    Map<Site, Site> merged = new HashMap<>();
    if (busy.size() == 1) {
      return merged;
    }
    for (Site site : busy) {
      if (site instanceof RemoteSite && !arrives(site.whereabouts())) {
        return merged;
      }
    }
    if (local != null && busy.contains(local)) {
      busy.addFirst(local);
    }
    Map<Site, Whereabouts> distinct = new LinkedHashMap<>();
    for (Site site : busy) {
      Whereabouts whereabouts = site.whereabouts().resultNow();
      distinct.entrySet().stream()
          .filter(earlier -> earlier.getValue().isWith(whereabouts))
          .findFirst()
          .ifPresentOrElse(
              earlier -> merged.put(site, earlier.getKey()), () -> distinct.put(site, whereabouts));
    }
    return merged;
  }

  /** Waits for a host's answer, and returns false if the job ends first. */
  private boolean arrives(Future<?> answer) throws InterruptedException {
    while (!answer.isDone()) {
      if (state.awaitEnd(POLL_NANOS)) {
        return false;
      }
    }
    return true;
  }

  private void start(List<Executable> programs, List<List<Host>> placed, Map<Site, Site> merged) {
    Map<Site, List<Task>> tasks = new LinkedHashMap<>();
    int size = 0;
    for (int number = 0; number < programs.size(); number++) {
      Map<Site, List<Integer>> ranks = new LinkedHashMap<>();
      for (Host host : placed.get(number)) {
        Site site = siteOf(host);
        ranks.computeIfAbsent(merged.getOrDefault(site, site), _ -> new ArrayList<>()).add(size++);
      }
      for (Map.Entry<Site, List<Integer>> share : ranks.entrySet()) {
        tasks
            .computeIfAbsent(share.getKey(), _ -> new ArrayList<>())
            .add(task(number, programs.get(number), share.getKey(), share.getValue()));
      }
    }
    int busyHosts = tasks.size();
    // Even with no ranks, this host has a folder, through which the job is found and inspected.
    tasks.putIfAbsent(siteOf(new Host(Host.LOCAL, 1)), List.of());
    for (Site site : sites.values()) {
      if (!tasks.containsKey(site)) {
        site.end(true);
      }
    }
    state.expect(size, List.copyOf(tasks.keySet()), busyHosts);
    String name = JobFolder.newJobName();
    for (Map.Entry<Site, List<Task>> share : tasks.entrySet()) {
      HostPlan plan =
          new HostPlan(
              name,
              title(),
              size,
              share.getValue(),
              request.mapping().binding(),
              streams.sharesInput(),
              request.tagOutput(),
              parent);
      share.getKey().start(plan);
    }
  }

  private String title() {
    StringJoiner title = new StringJoiner(" : ");
    for (JobPart part : request.parts()) {
      title.add(part.command().program());
    }
    return title.toString();
  }

  private static void checkDebugged(Executable program, int size) {
    for (String option : program.options()) {
      if (option.startsWith(Task.DEBUG)) {
        String rank = option.substring(Task.DEBUG.length());
        if (!rank.matches("0|[1-9][0-9]{0,8}") || Integer.parseInt(rank) >= size) {
          throw new LaunchException("there is no rank " + rank + " to debug among " + size);
        }
      }
    }
  }

  private Task task(int number, Executable program, Site site, List<Integer> ranks) {
    JobPart part = request.parts().get(number);
    String ssh = request.cluster().ssh();
    program = trace == null ? program : program.withOption(Trace.OPTION);
    program = Variables.noted(program, part.environment());
    return new Task(
        number,
        ssh.equals(Cluster.SSH) ? program : program.withOption("-D" + SSH_PROPERTY + "=" + ssh),
        part.command().arguments(),
        site instanceof RemoteSite
            ? Variables.forOtherHost(part.environment())
            : part.environment(),
        part.folder().isEmpty() ? null : part.folder().get().toAbsolutePath().toString(),
        ranks);
  }

  /** Returns a host's site. One that is elsewhere begins at once to connect. */
  private Site siteOf(Host host) {
    Site site = sites.get(host.key());
    if (site == null) {
      site = Shell.isThisHost(host, request.cluster()) ? local() : remote(host);
      sites.put(host.key(), site);
    }
    return site;
  }

  private Site local() {
    if (local == null) {
      local = new HostJob("", state, output, streams.in());
    }
    return local;
  }

  private Site remote(Host host) {
    if (baggage == null) {
      baggage = new Baggage();
    }
    InputStream input = Objects.requireNonNullElse(streams.in(), System.in);
    RemoteSite site =
        new RemoteSite(host, request.cluster(), baggage, state, input, output, parent != null);
    site.connect();
    return site;
  }

  private void outputBroke(IOException cause) {
    state.fail(
        Reports.NOBODY, new Failure(1, "cannot write the job's output: " + cause.getMessage()));
  }
}
