package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** A job whose ranks all live in this JVM. */
final class ThreadJob {
  private final String name = JobFolder.newJobName();
  private final int size;
  private final boolean ownsProcess;
  private final Map<String, String> published = new ConcurrentHashMap<>();
  private final Phaser barrier;
  private final List<Runnable> failureActions = new ArrayList<>();
  private final BitSet ended = new BitSet();
  private @Nullable JobFolder folder;
  private int failedRank = -1;

  /** Makes a job. If it owns the process, as a world of one does, an abort ends the process. */
  ThreadJob(int size, boolean ownsProcess) {
    this.size = size;
    this.ownsProcess = ownsProcess;
    barrier = new Phaser(size);
  }

  List<Control> controls() {
    List<Control> controls = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      controls.add(new Member(rank));
    }
    return List.copyOf(controls);
  }

  private synchronized Path openFolder() {
    if (folder == null) {
      folder = JobFolder.create(JobFolder.pathFor(name)).removedAtExit();
    }
    return folder.path();
  }

  private synchronized void end(int rank) {
    ended.set(rank);
    if (ended.cardinality() == size && folder != null) {
      folder.close();
    }
  }

  /** Keeps an action for a later failure, or returns false if the job has failed already. */
  private synchronized boolean defer(Runnable action) {
    return failedRank < 0 && failureActions.add(action);
  }

  /** Marks the job as failed, and returns the actions that are now due. */
  private synchronized List<Runnable> fail(int rank) {
    if (failedRank >= 0) {
      return List.of();
    }
    failedRank = rank;
    barrier.forceTermination();
    return List.copyOf(failureActions);
  }

  private synchronized MpiException failed() {
    return new MpiException(ErrorClass.PROC_ABORTED, "rank " + failedRank + " ended the job");
  }

  private final class Member implements Control {
    private final int rank;

    Member(int rank) {
      this.rank = rank;
    }

    @Override
    public String job() {
      return name;
    }

    @Override
    public int rank() {
      return rank;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int program() {
      return 0;
    }

    @Override
    public Optional<String> parent() {
      return Optional.empty();
    }

    @Override
    public boolean isOnOneHost() {
      return true;
    }

    @Override
    public int ranksOnHost() {
      return size;
    }

    @Override
    public int processors() {
      return Runtime.getRuntime().availableProcessors();
    }

    @Override
    public Path folder() {
      return openFolder();
    }

    @Override
    public void put(String key, String value) {
      published.put(key, value);
    }

    @Override
    public String get(String key) {
      String value = published.get(key);
      if (value == null) {
        throw new MpiException(ErrorClass.OTHER, "no rank has published " + key);
      }
      return value;
    }

    @Override
    public void barrier() {
      if (barrier.arriveAndAwaitAdvance() < 0) {
        throw failed();
      }
    }

    @Override
    public void onFailure(Runnable action) {
      if (!defer(action)) {
        action.run();
      }
    }

    @Override
    public void abort(int status, Throwable cause) {
      if (ownsProcess) {
        Failure failure = Failure.of(rank, status, cause);
        System.out.flush();
        System.err.print(failure.report());
        System.exit(failure.status());
      }
      try {
        fail(rank).forEach(Runnable::run);
      } finally {
        end(rank);
      }
    }

    @Override
    public void finish() {
      end(rank);
    }
  }
}
