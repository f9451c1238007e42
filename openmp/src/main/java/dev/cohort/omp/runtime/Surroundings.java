package dev.cohort.omp.runtime;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a region or task takes from the thread that starts it: scoped values and field copies. */
final class Surroundings {
  /** Java cannot list a thread's bindings, so translated code names each key that it binds. */
  private static final List<WeakReference<ScopedValue<?>>> KEYS = new CopyOnWriteArrayList<>();

  /** Whether there has ever been anything to take. */
  private static volatile boolean any;

  private Surroundings() {}

  static void expect() {
    if (!any) {
      any = true;
    }
  }

  static void include(ScopedValue<?> key) {
    for (WeakReference<ScopedValue<?>> known : KEYS) {
      if (known.refersTo(key)) {
        return;
      }
    }
    KEYS.removeIf(known -> known.refersTo(null));
    KEYS.add(new WeakReference<>(key));
    expect();
  }

  /** Returns a body that runs in the calling thread's surroundings, on any thread of this node. */
  static Region around(Region body) {
    if (!any) {
      return body;
    }
    Region bound = body;
    for (WeakReference<ScopedValue<?>> known : KEYS) {
      ScopedValue<?> key = known.get();
      if (key != null && key.isBound()) {
        bound = binding(key, bound);
      }
    }
    Region inner = bound;
    FieldCopy copies = Member.seat().copies;
    return member -> {
      Member.Seat seat = Member.seat();
      FieldCopy own = seat.copies;
      seat.copies = copies;
      try {
        inner.run(member);
      } finally {
        seat.copies = own;
      }
    };
  }

  private static <T> Region binding(ScopedValue<T> key, Region body) {
    ScopedValue.Carrier carrier = ScopedValue.where(key, key.get());
    return member ->
        carrier.call(
            () -> {
              body.run(member);
              return member;
            });
  }
}
