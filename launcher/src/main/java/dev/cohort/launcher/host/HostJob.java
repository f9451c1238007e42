package dev.cohort.launcher.host;

import dev.cohort.launcher.Binding;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.output.JobOutput;
import dev.cohort.launcher.program.RankCommand;
import dev.cohort.launcher.program.Resources;
import dev.cohort.launcher.program.Task;
import dev.cohort.launcher.trace.Trace;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Assignment;
import dev.cohort.mpi.control.Assignment.HostShare;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.JobFolder;
import dev.cohort.mpi.control.Logbook;
import dev.cohort.mpi.control.PmiMessage;
import dev.cohort.mpi.control.Processors;
import dev.cohort.mpi.trace.Recording;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The part of a job that runs on this host: its folder, its PMI server and its processes. */
public final class HostJob implements Site, Runnable {
  private static final long SHORTEST_WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Watching the ranks' offspring may take one part in so many of a processor. */
  private static final int WATCH_SHARE = 500;

  private static final long HANDOVER_MILLIS = 1500;

  private final String label;
  private final Reports reports;
  private final JobOutput output;
  private final @Nullable InputStream relayedInput;
  private final RankProcesses processes = new RankProcesses();
  private final List<Thread> watchers = new ArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private final Semaphore idle = new Semaphore(1);
  private volatile boolean succeeded;
  private volatile @Nullable HostPlan plan;
  private volatile @Nullable PmiServer server;

  /**
   * Starts nothing yet.
   *
   * @param label what precedes the messages that are about this host
   * @param relayedInput the launcher's standard input, unless it is this process's own
   */
  public HostJob(
      String label, Reports reports, JobOutput output, @Nullable InputStream relayedInput) {
    this.label = label;
    this.reports = reports;
    this.output = output;
    this.relayedInput = relayedInput;
  }

  /** Begins, on a spare processor, the slowest part of a process's first job. */
  public static void prepare() {
    Thread.ofPlatform().daemon().name("cohort-prepare").start(PmiServer::prepare);
  }

  /** Returns how many cores a job may use on this host. */
  public static int countCores() {
    return topologyOf(inheritedProcessors()).cores(Resources.available().processors());
  }

  @Override
  public Future<Integer> cores() {
    return CompletableFuture.completedFuture(countCores());
  }

  /** The launcher's host needs no mark, as it is asked after all others have made theirs. */
  @Override
  public Future<Whereabouts> whereabouts() {
    return CompletableFuture.completedFuture(Whereabouts.here(""));
  }

  @Override
  public void start(HostPlan plan) {
    this.plan = plan;
    idle.acquireUninterruptibly();
    Thread.ofPlatform().daemon().name("cohort-host").start(this);
  }

  @Override
  public void release(Map<String, String> published) {
    PmiServer pmi = server;
    if (pmi != null) {
      pmi.release(published);
    }
  }

  @Override
  public void survey(int number, boolean detailed) {
    PmiServer pmi = server;
    if (pmi != null) {
      pmi.survey(number, detailed);
    }
  }

  @Override
  public void show(String picture) {
    PmiServer pmi = server;
    if (pmi != null) {
      pmi.show(picture);
    }
  }

  @Override
  public synchronized void end(boolean succeeded) {
    if (!isOver()) {
      this.succeeded = succeeded;
      over.countDown();
    }
  }

  @Override
  public void awaitEnd() {
    idle.acquireUninterruptibly();
    idle.release();
  }

  @Override
  public void run() {
    try {
      if (plan != null && !isOver()) {
        run(plan);
      }
      for (Thread watcher : watchers) {
        // It may have yet to hand over its rank's output.
        watcher.join(HANDOVER_MILLIS);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(e);
    } finally {
      idle.release();
    }
  }

  private void run(HostPlan plan) throws InterruptedException {
    Resources.available().requireRoomFor(plan.ranks());
    Map<String, String> environment =
        plan.tasks().isEmpty()
            ? System.getenv()
            : RankCommand.environmentOf(plan.tasks().getFirst());
    Path path = JobFolder.pathFor(JobFolder.newJobName(), environment);
    try (Janitor _ = new Janitor(path);
        JobFolder folder = JobFolder.create(path);
        PmiServer pmi = new PmiServer(JobFolder.socketIn(folder.path()), plan, reports)) {
      server = pmi;
      try {
        describe(plan, folder.path());
        if (plan.tasks().isEmpty()) {
          over.await();
        } else {
          startRanks(plan, folder.path());
          watch();
        }
      } catch (IOException | RuntimeException e) {
        // Now, or the ranks that are about to be ended would get the blame.
        fail(e);
      } finally {
        long ended = System.nanoTime();
        if (!succeeded) {
          processes.end();
          // Ranks that were killed have left the folders of the jobs that they spawned.
          folder.sweep();
        }
        reportTraces(plan, folder.path(), ended);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  /** The file gets its name once it is whole. */
  private static void describe(HostPlan plan, Path folder) throws IOException {
    PmiMessage about =
        PmiMessage.of("about")
            .with("job", plan.job())
            .with("size", plan.size())
            .withText("programs", plan.title());
    Files.move(Files.writeString(folder.resolve("draft"), about.line()), JobFolder.aboutIn(folder));
  }

  private void startRanks(HostPlan plan, Path folder) throws IOException {
    if (plan.parent() != null) {
      Files.writeString(JobFolder.parentIn(folder), plan.parent());
    }
    Resources resources = Resources.available();
    String unbound = inheritedProcessors();
    Binding unit = plan.binding();
    Allotment allotment = Allotment.in(plan.tasks().getFirst().program().options());
    if (allotment != null) {
      resources = allotment.shareOf(resources);
      unbound = allotment.threads();
      // A rank that stands for others, as their parent, shares all their cores.
      unit = unbound.isEmpty() || plan.ranks() < allotment.cores() ? Binding.NONE : Binding.CORE;
    }
    List<String> bindings = Collections.nCopies(plan.ranks(), unbound);
    if (unit != Binding.NONE) {
      Topology topology = topologyOf(unbound);
      unbound = topology.allowed();
      bindings = topology.deal(unit, plan.ranks());
      resources = resources.atMost(Processors.parse(String.join(",", bindings)).cardinality());
    }
    HostShare share = new HostShare(folder, plan.ranks(), resources.processors(), unbound);
    Iterator<String> binding = bindings.iterator();
    for (Task task : plan.tasks()) {
      RankCommand command = new RankCommand(task, share, resources);
      for (int rank : task.ranks()) {
        if (isOver()) {
          return;
        }
        Assignment assignment =
            new Assignment(plan.job(), rank, plan.size(), task.number(), binding.next(), share);
        boolean readsInput = rank == 0 && plan.hasInput();
        Process process = start(command.of(assignment, watchers.size()), readsInput);
        var logbook = new Logbook(assignment);
        processes.add(process, logbook);
        RankWatcher watcher =
            new RankWatcher(
                rank, process, logbook, readsInput, task.debugs(rank), label, reports, output);
        watchers.add(Thread.ofPlatform().daemon().name("cohort-rank-" + rank).start(watcher));
      }
    }
  }

  private void reportTraces(HostPlan plan, Path folder, long ended) throws IOException {
    for (Task task : plan.tasks()) {
      if (task.program().options().contains(Trace.OPTION)) {
        for (int rank : task.ranks()) {
          Recording.export(folder, rank, ended, piece -> reports.trace(rank, piece));
        }
      }
    }
  }

  private Process start(ProcessBuilder command, boolean readsInput) throws IOException {
    InputStream relayed = readsInput ? relayedInput : null;
    Redirect input = readsInput && relayed == null ? Redirect.INHERIT : Redirect.PIPE;
    Process process = command.redirectInput(input).start();
    if (relayed == null) {
      process.getOutputStream().close();
    } else {
      relay(relayed, process.getOutputStream());
    }
    return process;
  }

  /** Copies input as it comes, on a thread of its own, and then closes its destination. */
  public static void relay(InputStream from, OutputStream to) {
    Runnable copy =
        () -> {
          byte[] bytes = new byte[1 << 16];
          try (to) {
            for (int count = from.read(bytes); count >= 0; count = from.read(bytes)) {
              to.write(bytes, 0, count);
              to.flush();
            }
          } catch (IOException ignored) {
            // Nobody reads any more.
          }
        };
    Thread.ofPlatform().daemon().name("cohort-input").start(copy);
  }

  private void watch() throws InterruptedException {
    long pause = SHORTEST_WATCH_NANOS;
    while (!over.await(pause, TimeUnit.NANOSECONDS)) {
      long start = System.nanoTime();
      processes.noteOffspring();
      long cost = System.nanoTime() - start;
      pause = Math.clamp(WATCH_SHARE * cost, SHORTEST_WATCH_NANOS, 2 * pause);
    }
  }

  private boolean isOver() {
    return over.getCount() == 0;
  }

  private void fail(Throwable cause) {
    boolean explains = cause instanceof IOException || cause instanceof MpiException;
    String message =
        cause instanceof LaunchException
            ? cause.getMessage()
            : "cannot start the job: " + (explains ? cause.getMessage() : cause);
    reports.fail(Reports.NOBODY, new Failure(1, label + message));
  }

  private static Topology topologyOf(String granted) {
    return new Topology(Topology.SYSTEM, granted.isEmpty() ? Processors.allowed() : granted);
  }

  /** A bound rank's children would inherit its binding, so they bind to all of its job's. */
  private static String inheritedProcessors() {
    Assignment own = Assignment.ofThisProcess();
    return own == null ? "" : own.host().unbound();
  }
}
