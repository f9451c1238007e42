package dev.cohort.mpi.engine;

import dev.cohort.mpi.MpiException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Something that the engine starts and that completes later. It can be set up and started again
 * once it is done. The protected methods run under the engine's lock.
 */
public abstract class Operation {
  private static final VarHandle DONE = doneHandle();

  /** Stands for any operation that completed as it started. */
  @SuppressWarnings("ClassInitializationDeadlock") // Nothing else can reach the subclass.
  public static final Operation COMPLETED = completed();

  @SuppressWarnings("UnusedVariable") // It is read through DONE.
  private boolean done;

  private boolean cancelled;
  private @Nullable MpiException error;

  /** Whom this run is for. A cancel from another thread may come when it runs for someone else. */
  @Nullable Object owner;

  /** The operation that hears of this one's completion. */
  @Nullable Operation parent;

  /** Whether the helper keeps this going, as no thread need be waiting for it. */
  boolean adopted;

  /** The thread that is parked until this is done, and its place among the parked. */
  @Nullable Thread sleeper;

  int sleeperIndex;

  /** How often a thread that waits for this polls again, where it would yield at once. */
  protected int spins;

  /** Returns whether this is complete. If so, the caller sees all its results. */
  public final boolean isDone() {
    return (boolean) DONE.getAcquire(this);
  }

  public final boolean hasSucceeded() {
    return isDone() && !cancelled && error == null;
  }

  public final boolean isCancelled() {
    return cancelled;
  }

  public final @Nullable MpiException error() {
    return error;
  }

  /** Sets this going. It may complete at once. */
  protected abstract void begin(Engine engine);

  /** Tries to cancel this, which is not done. */
  protected void cancel(Engine engine) {}

  /** Responds to an interrupt of the thread that waits for this, which is not done. */
  protected void interrupt(Engine engine) {}

  /** Hears that an operation whose parent this is has completed. */
  protected void onChildDone(Operation child, Engine engine) {}

  /** Starts a part of this operation. */
  protected final void startChild(Operation child, Engine engine) {
    child.reset();
    child.parent = this;
    child.begin(engine);
  }

  final void reset() {
    done = false;
    cancelled = false;
    error = null;
  }

  /** Records an error for when this completes. The first one stays. */
  protected final void fail(MpiException cause) {
    if (error == null) {
      error = cause;
    }
  }

  /** Ends this, since a rank that it needs is lost. */
  final void abandon(Loss loss, Engine engine) {
    fail(loss.report());
    completeAsCancelled(engine);
  }

  protected final void completeAsCancelled(Engine engine) {
    cancelled = true;
    complete(engine);
  }

  protected final void complete(Engine engine) {
    // The owner may set this up anew as soon as it is done, so everything is read before.
    Operation parent = this.parent;
    Thread sleeper = this.sleeper;
    if (adopted) {
      adopted = false;
      engine.helper.release();
    }
    DONE.setRelease(this, true);
    if (sleeper != null) {
      LockSupport.unpark(sleeper);
    }
    if (parent != null) {
      parent.onChildDone(this, engine);
    }
  }

  private static Operation completed() {
    Operation operation =
        new Operation() {
          @Override
          protected void begin(Engine engine) {
            complete(engine);
          }
        };
    operation.done = true;
    return operation;
  }

  private static VarHandle doneHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Operation.class, "done", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
