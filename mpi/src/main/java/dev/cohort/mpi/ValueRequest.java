package dev.cohort.mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request that makes something.
 *
 * @param <T> what it makes
 */
public final class ValueRequest<T extends @Nullable Object> extends Request {
  private final Supplier<T> maker;
  private @Nullable T value;

  ValueRequest(Transfer transfer, Supplier<T> maker) {
    super(transfer);
    this.maker = maker;
  }

  /** Waits for the request, if no call has yet, and returns what it has made. */
  public T value() {
    return intercepted("value", this::make);
  }

  private synchronized T make() {
    if (value == null) {
      finish();
      if (failure != null) {
        throw comm.fail(ErrorClass.REQUEST, "value", "the request has failed");
      }
      value = maker.get();
    }
    return value;
  }
}
