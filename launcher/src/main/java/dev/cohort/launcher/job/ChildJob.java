package dev.cohort.launcher.job;

import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.Streams;
import dev.cohort.launcher.program.Executable;
import dev.cohort.mpi.control.Controls;
import dev.cohort.mpi.control.ExitNote;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.SpawnedJob;
import dev.cohort.mpi.control.SpawnedProgram;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A spawned job. The process that spawns it is its launcher, whoever started that process. */
final class ChildJob implements SpawnedJob {
  private static final Duration SIGNAL_POLL = Duration.ofMillis(100);
  private static final Failure KILLED = new Failure(130, "the job was ended by its parent");

  private final CompletableFuture<Optional<Failure>> ended = new CompletableFuture<>();
  private final Thread atExit = new Thread(this::exit, "cohort-spawned-exit");
  private final Thread runner;
  private @Nullable Job job;
  private @Nullable Failure unreported;
  private boolean killed;
  private volatile boolean released;

  private ChildJob(List<SpawnedProgram> programs, String parent) {
    runner =
        Thread.ofPlatform().daemon().name("cohort-spawned").unstarted(() -> run(programs, parent));
  }

  static ChildJob start(List<SpawnedProgram> programs, String parent) {
    ChildJob child = new ChildJob(programs, parent);
    try {
      Runtime.getRuntime().addShutdownHook(child.atExit);
      child.runner.start();
    } catch (IllegalStateException e) {
      child.ended.complete(Optional.of(new Failure(1, "this process is exiting")));
    }
    return child;
  }

  @Override
  public CompletionStage<Optional<Failure>> ended() {
    return ended;
  }

  @Override
  public synchronized void kill() {
    killed = true;
    if (job != null) {
      job.cancel();
    }
  }

  @Override
  public synchronized void release() {
    released = true;
    report();
  }

  private void run(List<SpawnedProgram> programs, String parent) {
    Optional<Failure> failure;
    try {
      Outcome outcome = launch(ChildRequest.of(programs), parent);
      failure =
          outcome.status() == 0
              ? Optional.empty()
              : Optional.of(new Failure(outcome.status(), outcome.message()));
    } catch (LaunchException e) {
      failure = Optional.of(new Failure(1, String.valueOf(e.getMessage())));
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      failure = Optional.of(new Failure(1, "cannot start the job: " + e));
    }
    failure = failure.map(this::failed);
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException ignored) {
      // The hook is running, and waits for this thread.
    }
    ended.complete(failure);
  }

  private Outcome launch(JobRequest request, String parent)
      throws IOException, InterruptedException {
    List<Executable> programs = new ArrayList<>();
    for (JobPart part : request.parts()) {
      programs.add(ChildRequest.executable(part.command()));
    }
    // These streams keep the children's lines apart from the parent's own.
    Job started = new Job(request, new Streams(false, System.out, System.err), parent);
    synchronized (this) {
      job = started;
      if (killed) {
        started.cancel();
      }
    }
    return started.run(programs);
  }

  /** Returns the failure as the holder learns it. */
  private synchronized Failure failed(Failure cause) {
    unreported = cause;
    report();
    return killed ? KILLED : cause;
  }

  private void report() {
    if (released && !killed && unreported != null) {
      Controls.reportLate(
          new Failure(unreported.status(), "in a spawned job, " + unreported.message()));
      unreported = null;
    }
  }

  private void exit() {
    try {
      boolean waits = released && !ExitNote.isSignalled();
      while (waits && !ExitNote.isSignalled() && runner.isAlive()) {
        runner.join(SIGNAL_POLL);
      }
      kill();
      runner.join(Job.SHUTDOWN_MILLIS);
      if (waits && ExitNote.isSignalled()) {
        // The signal came too late to set the status. Other spawned jobs get time to clean up.
        Thread.sleep(Job.SHUTDOWN_MILLIS / 3);
        Runtime.getRuntime().halt(KILLED.status());
      }
    } catch (InterruptedException e) {
      kill();
    }
  }
}
