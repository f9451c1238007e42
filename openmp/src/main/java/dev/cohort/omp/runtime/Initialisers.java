package dev.cohort.omp.runtime;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Finds regions that run within a static initialiser. Other threads would wait for that to end
 * while it waits for them.
 */
final class Initialisers {
  /** Whether a region was seen outside all initialisers. A look at the stack is slow. */
  private static final ClassValue<AtomicBoolean> CLEARED =
      new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
          return new AtomicBoolean();
        }
      };

  private Initialisers() {}

  /** Tells whether a region must do without other threads. */
  static boolean forbid(Region region) {
    AtomicBoolean cleared = CLEARED.get(region.getClass());
    if (cleared.get()) {
      return false;
    }
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    cleared.set(true);
    return false;
  }
}
