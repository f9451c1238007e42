package dev.cohort.mpi.window;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.engine.Batch;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.window.Access.Kind;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The three ways to synchronise on a window. A call that ends an epoch does all of its work before
 * it throws for an access that a target has refused, so that no other rank is left waiting.
 */
public final class Synchronizer {
  private static final int LOCK_SPINS = 128;
  private static final int LOCK_YIELDS = 64;

  public final Epochs epochs;

  private final Engine engine;
  private final Target[] targets;

  private final int[] everyone;
  private int[] started = {};

  /** Done when all origins of the open exposure epoch have completed. */
  private @Nullable Operation exposure;

  public Synchronizer(Engine engine, Target[] targets) {
    this.engine = engine;
    this.targets = targets;

    epochs = new Epochs(targets.length);
    everyone = IntStream.range(0, targets.length).toArray();
  }

  public void fence(boolean opens, Runnable barrier) {
    epochs.fence(opens);
    try {
      flush(everyone);
    } finally {
      barrier.run();
    }
  }

  public void post(int[] origins) {
    epochs.post();
    VarHandle.fullFence();
    exposure = each(origins, remote -> remote.awaitSignal(Wire.COMPLETED));
    engine.startInBackground(exposure, this);
    engine.startInBackground(each(origins, remote -> remote.signal(Wire.POSTED, 0)), this);
  }

  public void start(int[] ranks) {
    epochs.begin(Epochs.Kind.START, ranks);
    started = ranks;
    engine.run(each(ranks, remote -> remote.awaitSignal(Wire.POSTED)));
  }

  public void complete() {
    epochs.end(Epochs.Kind.START);
    try {
      flush(started);
    } finally {
      engine.run(each(started, remote -> remote.signal(Wire.COMPLETED, 0)));
    }
  }

  /** Ends the exposure epoch if its origins have completed, or once they have. */
  public boolean endExposure(boolean waits) {
    Operation origins = exposure;
    if (origins == null) {
      throw Epochs.refusal("post has not been called");
    }
    if (waits) {
      engine.await(origins);
    } else {
      engine.poll();
    }
    if (!origins.isDone()) {
      engine.onVainTest();
      return false;
    }
    exposure = null;
    epochs.unpost();
    MpiException error = origins.error();
    if (error != null) {
      throw error;
    }
    return true;
  }

  public void lock(int rank, boolean exclusive) {
    epochs.lock(rank);
    acquire(targets[rank], exclusive);
  }

  /** Takes the locks in order, since two ranks that did otherwise could each block the other. */
  public void lockAll() {
    epochs.begin(Epochs.Kind.LOCK_ALL, everyone);
    for (Target target : targets) {
      acquire(target, false);
    }
  }

  private void acquire(Target target, boolean exclusive) {
    Exposure direct = target.direct();
    for (int tries = 0; direct != null && tries < LOCK_SPINS + LOCK_YIELDS; tries++) {
      if (direct.guards.tryLock(exclusive)) {
        return;
      } else if (tries < LOCK_SPINS) {
        Thread.onSpinWait();
      } else {
        engine.poll();
        Thread.yield();
      }
    }
    engine.run(target.remote().call(exclusive ? Kind.LOCK_EXCLUSIVE : Kind.LOCK_SHARED));
  }

  public void unlock(int rank) {
    epochs.unlock(rank);
    Remote.Confirmation confirmation = release(targets[rank]);
    if (confirmation != null) {
      confirmation.await();
    }
  }

  public void unlockAll() {
    epochs.end(Epochs.Kind.LOCK_ALL);
    confirm(everyone, Synchronizer::release);
  }

  private static Remote.@Nullable Confirmation release(Target target) {
    Exposure direct = target.direct();
    if (direct == null) {
      return target.remote().new Confirmation(Kind.UNLOCK);
    }
    // Any flush makes the server look at its queue.
    return direct.guards.unlock() ? target.remote().new Confirmation(Kind.FLUSH) : null;
  }

  /**
   * Completes the accesses to a rank.
   *
   * @param local whether it is enough that their buffers are free
   */
  public void flush(int rank, boolean local) {
    epochs.requireCovers(rank);
    Remote.Confirmation confirmation = askToFlush(targets[rank]);
    if (confirmation != null) {
      confirmation.await();
    } else if (!local) {
      VarHandle.fullFence();
    }
  }

  public void flushAll() {
    epochs.requireAny();
    flush(everyone);
  }

  private void flush(int[] ranks) {
    VarHandle.fullFence();
    confirm(ranks, Synchronizer::askToFlush);
  }

  private static Remote.@Nullable Confirmation askToFlush(Target target) {
    return target.direct() == null && target.remote().backlog() > 0
        ? target.remote().new Confirmation(Kind.FLUSH)
        : null;
  }

  /** Asks all targets before it waits for any. */
  private void confirm(int[] ranks, Function<Target, Remote.@Nullable Confirmation> ask) {
    List<Remote.Confirmation> asked = new ArrayList<>(0);
    for (int rank : ranks) {
      Remote.Confirmation confirmation = ask.apply(targets[rank]);
      if (confirmation != null) {
        asked.add(confirmation);
      }
    }
    MpiException first = null;
    for (Remote.Confirmation confirmation : asked) {
      try {
        confirmation.await();
      } catch (MpiException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private Operation each(int[] ranks, Function<Remote, Operation> message) {
    List<Operation> messages = new ArrayList<>(ranks.length);
    for (int rank : ranks) {
      messages.add(message.apply(targets[rank].remote()));
    }
    return new Batch(messages);
  }
}
