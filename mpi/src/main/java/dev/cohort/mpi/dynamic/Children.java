package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Controls;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.SpawnedJob;
import dev.cohort.mpi.control.SpawnedProgram;
import dev.cohort.mpi.control.Spawner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A job that a group spawns, as one rank of that group sees it. Only the root has the job itself.
 */
public final class Children implements AutoCloseable {
  /** How long the root waits for a failed job's launcher to say why. */
  private static final Duration REPORT = Duration.ofSeconds(3);

  /** The other ranks hold back, so that the root's fuller account is the one that ends the job. */
  private static final Duration HEAD_START = Duration.ofSeconds(1);

  private final CompletableFuture<Optional<Failure>> ended = new CompletableFuture<>();
  private volatile @Nullable SpawnedJob job;
  private volatile boolean met;

  /** All lost children share one deadline. */
  private @Nullable CompletableFuture<Optional<Failure>> endOrDeadline;

  /** Starts the job on the root, and waits for it to call. */
  public Line start(Relations relations, List<SpawnedProgram> programs, Duration patience)
      throws InterruptedException {
    Spawner spawner = Controls.spawner("spawning");
    boolean here = programs.stream().allMatch(program -> program.hosts().isEmpty());
    Doorway doorway = relations.openDoorway(here);
    var over = new CompletableFuture<Boolean>();
    long millis = TimeUnit.MILLISECONDS.convert(patience); // Unlike toMillis, it cannot overflow.
    try {
      SpawnedJob started = spawner.spawn(programs, doorway.name());
      job = started;
      var _ = started.ended().thenAccept(ended::complete);
      var _ = ended.thenRun(() -> over.complete(true));
      var _ = over.completeOnTimeout(true, millis, TimeUnit.MILLISECONDS).thenRun(doorway::close);
      return doorway.next();
    } catch (MpiException e) {
      throw new MpiException(ErrorClass.SPAWN, whyNoCall(millis), e);
    } finally {
      over.complete(true);
      relations.closeDoorway(doorway);
    }
  }

  private String whyNoCall(long millis) {
    return ended.isDone()
        ? ended.join().map(Failure::message).orElse("the program has ended without starting MPI")
        : "the program has not started MPI within its timeout of " + millis + " ms";
  }

  void onMet() {
    met = true;
  }

  /** Returns whether this rank holds a job that may fail, or has. */
  boolean mayFail() {
    return job != null && (!ended.isDone() || ended.join().isPresent());
  }

  /** Returns the best account of why a child has gone without a word. It may take a while. */
  String explain(String why) {
    if (!met) {
      return why;
    }
    return awaitEnd(job == null ? HEAD_START : REPORT)
        .map(failure -> "the spawned job has failed: " + failure.message())
        .orElse(why);
  }

  private Optional<Failure> awaitEnd(Duration time) {
    if (endOrDeadline == null) {
      endOrDeadline =
          ended.copy().completeOnTimeout(Optional.empty(), time.toMillis(), TimeUnit.MILLISECONDS);
    }
    return endOrDeadline.join();
  }

  /**
   * Gives up a job that this rank has met.
   *
   * @param inOrder false if this rank has failed, or has had the job's failure as an exception
   */
  void letGo(boolean inOrder) {
    SpawnedJob held = job;
    if (met && held != null) {
      if (inOrder) {
        held.release();
      } else {
        held.kill();
      }
    }
  }

  /** Ends a job that the group has failed to meet. */
  @Override
  public void close() {
    SpawnedJob held = job;
    if (!met && held != null) {
      held.kill();
      awaitEnd(REPORT);
    }
  }
}
