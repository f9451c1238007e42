package dev.cohort.mpi;

import dev.cohort.mpi.Interceptor.Mode;
import dev.cohort.mpi.os.Outline;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes a rank's calls through its {@link Observers}, which are one {@link Interceptor}. */
final class Interception {
  /**
   * Bound while an interceptor runs, so that neither its calls nor a call's parts come to it. It is
   * false within a callback, whose calls are the user's again.
   */
  private static final ScopedValue<Boolean> INSIDE = ScopedValue.newInstance();

  private final Interceptor interceptor;

  Interception(Interceptor interceptor) {
    this.interceptor = interceptor;
  }

  /** Returns whether a call that this thread makes now is one for an interceptor. */
  static boolean sees(Comm comm) {
    return comm.owner.interception != null && !INSIDE.orElse(false);
  }

  /** Makes a blocking call that has no buffer, or several parts, as one. */
  static <T extends @Nullable Object> T around(
      Comm comm, String name, int peer, int tag, Supplier<T> body) {
    return around(comm, name, Mode.BLOCKING, peer, tag, body);
  }

  /** The same, for a call with no peer and no result. */
  static void around(Comm comm, String name, Runnable body) {
    around(comm, name, Mode.BLOCKING, returning(body));
  }

  /** The same, for a call with no peer, in any mode. */
  static <T extends @Nullable Object> T around(
      Comm comm, String name, Mode mode, Supplier<T> body) {
    return around(comm, name, mode, Mpi.UNDEFINED, Mpi.UNDEFINED, body);
  }

  private static <T extends @Nullable Object> T around(
      Comm comm, String name, Mode mode, int peer, int tag, Supplier<T> body) {
    Interception interception = comm.owner.interception;
    return interception == null
        ? body.get()
        : interception.around(new Interceptor.Call(name, mode, comm, peer, tag, 0), body);
  }

  /** Lets the body of a call with no result pass for one that has. */
  static Supplier<Boolean> returning(Runnable body) {
    return () -> {
      body.run();
      return true;
    };
  }

  /** Runs the user's code from within a call. */
  static void asUser(Runnable callback) {
    if (INSIDE.isBound()) {
      ScopedValue.where(INSIDE, false).run(callback);
    } else {
      callback.run();
    }
  }

  /** Runs a part of a call on a thread of the library's. */
  static void unseen(Runnable part) {
    ScopedValue.where(INSIDE, true).run(part);
  }

  boolean isInside() {
    return INSIDE.isBound();
  }

  @SuppressWarnings("NullAway") // The result is null only if the body's is.
  <T extends @Nullable Object> T around(Interceptor.Call call, Supplier<T> body) {
    if (INSIDE.orElse(false)) {
      return body.get();
    }
    var proceed =
        new Runnable() {
          boolean ran;
          @Nullable T result;
          @Nullable Throwable thrown;

          @Override
          public void run() {
            if (ran) {
              throw new IllegalStateException("an interceptor made " + call.name() + " twice");
            }
            ran = true;
            try {
              result = body.get();
            } catch (RuntimeException | Error e) {
              thrown = e;
              throw e;
            }
          }
        };
    ScopedValue.where(INSIDE, true).run(() -> interceptor.intercept(call, proceed));
    if (proceed.thrown != null) {
      throw Outline.rethrow(proceed.thrown);
    }
    if (!proceed.ran) {
      throw new IllegalStateException("an interceptor did not make " + call.name());
    }
    return proceed.result;
  }
}
