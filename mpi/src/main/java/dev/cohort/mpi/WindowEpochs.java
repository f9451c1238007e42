package dev.cohort.mpi;

import dev.cohort.mpi.Window.Lock;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.window.Epochs;
import dev.cohort.mpi.window.Synchronizer;
import dev.cohort.mpi.window.Target;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls that open and close the epochs of a {@link Window}, in which it may be accessed. */
public abstract sealed class WindowEpochs extends WindowAtomics permits Window {
  /** Stands for the window wherever a call needs a communicator. It has the name and the hints. */
  final Comm face;

  final WindowCreation parts;
  final Epochs epochs;
  final WindowShortcut shortcut;
  final WindowOperators operators;
  boolean freed;

  private final Target[] targets;
  private final Synchronizer synchronizer;

  WindowEpochs(WindowCreation parts) {
    Rank owner = parts.parent.owner;
    this.parts = parts;
    targets = parts.targets;
    operators = parts.operators;
    synchronizer = new Synchronizer(owner.engine, targets);
    epochs = synchronizer.epochs;
    shortcut = new WindowShortcut(owner, targets, epochs);
    face = new Comm(owner, parts.line.context, null);
  }

  /**
   * Completes all ranks' accesses, and opens an epoch for all. All call it: {@code MPI_Win_fence}.
   */
  public final void fence() {
    synchronize("fence", Mpi.UNDEFINED, () -> synchronizer.fence(true, this::meetInFence));
  }

  /**
   * Runs accesses between two fences, and leaves no epoch open. If they throw, so does this, with
   * no wait for other ranks: the second fence then goes on in the background.
   */
  public final void fence(Consumer<Window> accesses) {
    fence();
    try {
      accesses.accept(window());
    } catch (RuntimeException | Error failure) {
      try {
        synchronize(
            "fence", Mpi.UNDEFINED, () -> synchronizer.fence(false, this::meetInBackground));
      } catch (MpiException another) {
        failure.addSuppressed(another);
      }
      throw failure;
    }
    synchronize("fence", Mpi.UNDEFINED, () -> synchronizer.fence(false, this::meetInFence));
  }

  private void meetInFence() {
    meet(parts.line, Purpose.FENCE);
  }

  private void meetInBackground() {
    var _ = meet(parts.line.async(), Purpose.FENCE).future();
  }

  /** A barrier that matches only those of the same call on the other ranks. */
  static <R extends @Nullable Object> R meet(Operations<R> line, Purpose call) {
    return line.run(line.collective("barrier", Collective.BARRIER).purpose(call));
  }

  /** Opens this rank's memory to some origins, with no waiting: {@code MPI_Win_post}. */
  public final void post(Group origins) {
    synchronize("post", Mpi.UNDEFINED, () -> synchronizer.post(ranksOf(origins)));
  }

  /** Waits until some targets have posted, and opens an epoch for them: {@code MPI_Win_start}. */
  public final void start(Group targets) {
    synchronize("start", Mpi.UNDEFINED, () -> synchronizer.start(ranksOf(targets)));
  }

  /** Completes the accesses since {@link #start}, and ends that epoch: {@code MPI_Win_complete}. */
  public final void complete() {
    synchronize("complete", Mpi.UNDEFINED, synchronizer::complete);
  }

  /** Waits until the origins of {@link #post} have completed: {@code MPI_Win_wait}. */
  public final void await() {
    synchronize("await", Mpi.UNDEFINED, () -> synchronizer.endExposure(true));
  }

  /** Does as {@link #await} if that takes no waiting, and says whether: {@code MPI_Win_test}. */
  public final boolean test() {
    return seen("test", Mpi.UNDEFINED, () -> synchronizer.endExposure(false));
  }

  /** Waits for the exclusive lock on a rank's part, and opens an epoch: {@code MPI_Win_lock}. */
  public final Lock lock(int rank) {
    return lock("lock", rank, true);
  }

  /** The same, for a lock that others may share: {@code MPI_Win_lock}. */
  public final Lock lockShared(int rank) {
    return lock("lockShared", rank, false);
  }

  private Lock lock(String call, int rank, boolean exclusive) {
    synchronizeWith(call, rank, () -> synchronizer.lock(rank, exclusive));
    return closing(rank, () -> unlock(rank));
  }

  /** Completes the accesses to a rank, and gives up its lock: {@code MPI_Win_unlock}. */
  public final void unlock(int rank) {
    synchronizeWith("unlock", rank, () -> synchronizer.unlock(rank));
  }

  /** Takes a shared lock on every rank's part, with no call by them: {@code MPI_Win_lock_all}. */
  public final Lock lockAll() {
    synchronize("lockAll", Mpi.UNDEFINED, synchronizer::lockAll);
    return closing(0, this::unlockAll);
  }

  /** Returns a lock that unlocks only while its own epoch lasts, and so never a later one. */
  private Lock closing(int rank, Runnable unlock) {
    if (rank == Mpi.PROC_NULL) {
      return () -> {};
    }
    long epoch = epochs.numberAt(rank);
    return () -> {
      if (epochs.numberAt(rank) == epoch) {
        unlock.run();
      }
    };
  }

  /** Completes all accesses, and gives up those locks: {@code MPI_Win_unlock_all}. */
  public final void unlockAll() {
    synchronize("unlockAll", Mpi.UNDEFINED, synchronizer::unlockAll);
  }

  /** Completes the accesses to a rank so far, and leaves the epoch open: {@code MPI_Win_flush}. */
  public final void flush(int rank) {
    if (!shortcut.flush(rank)) {
      synchronizeWith("flush", rank, () -> synchronizer.flush(rank, false));
    }
  }

  /** The same, for all ranks: {@code MPI_Win_flush_all}. */
  public final void flushAll() {
    synchronize("flushAll", Mpi.UNDEFINED, synchronizer::flushAll);
  }

  /** Waits until the buffers of the accesses to a rank are free: {@code MPI_Win_flush_local}. */
  public final void flushLocal(int rank) {
    synchronizeWith("flushLocal", rank, () -> synchronizer.flush(rank, true));
  }

  /** The same, for all ranks: {@code MPI_Win_flush_local_all}. */
  public final void flushLocalAll() {
    synchronize("flushLocalAll", Mpi.UNDEFINED, synchronizer::flushAll);
  }

  /**
   * Orders this thread's own loads and stores in the window against other ranks' accesses: {@code
   * MPI_Win_sync}.
   */
  public final void sync() {
    synchronize("sync", Mpi.UNDEFINED, VarHandle::fullFence);
  }

  @Override
  final Accessing accessing(int rank) {
    return isDirect(rank) ? face.owner.workspace().accessing() : new Accessing();
  }

  @Override
  final @Nullable Void run(Accessing accessing) {
    accessing.issue();
    return null;
  }

  @Override
  final @Nullable Void done() {
    return null;
  }

  final boolean isDirect(int rank) {
    return rank >= 0 && rank < targets.length && targets[rank].direct() != null;
  }

  final Target target(int rank) {
    Arguments.requireRank(face.context, ErrorClass.RANK, "target", rank);
    return targets[rank];
  }

  final void requireLive() {
    if (freed) {
      throw new MpiException(ErrorClass.WIN, "the window has been freed");
    }
  }

  private int[] ranksOf(Group group) {
    return group.ranksIn(face, "window");
  }

  private void synchronizeWith(String call, int rank, Runnable body) {
    synchronize(
        call,
        rank,
        () -> {
          if (rank != Mpi.PROC_NULL) {
            target(rank);
            body.run();
          }
        });
  }

  final void synchronize(String call, int rank, Runnable body) {
    seen(call, rank, Interception.returning(body));
  }

  /** Makes a call that an interceptor sees. */
  private <T> T seen(String call, int rank, Supplier<T> body) {
    return Interception.around(face, call, rank, Mpi.UNDEFINED, () -> local(call, body));
  }

  final <T> T local(String call, Supplier<T> body) {
    try {
      requireLive();
      return body.get();
    } catch (MpiException e) {
      throw face.raise(call, e);
    }
  }
}
