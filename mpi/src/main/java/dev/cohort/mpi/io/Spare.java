package dev.cohort.mpi.io;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps buffers from one access for the next, on any thread, unless the collector comes first. */
final class Spare<T> {
  private final Supplier<T> maker;
  private final AtomicReference<@Nullable WeakReference<T>> kept = new AtomicReference<>();

  Spare(Supplier<T> maker) {
    this.maker = maker;
  }

  T take() {
    WeakReference<T> reference = kept.getAndSet(null);
    T spare = reference == null ? null : reference.get();
    return spare != null ? spare : maker.get();
  }

  void put(T spare) {
    kept.setRelease(new WeakReference<>(spare));
  }
}
