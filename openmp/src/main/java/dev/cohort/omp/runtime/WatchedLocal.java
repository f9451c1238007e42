package dev.cohort.omp.runtime;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One use of a program's {@code ThreadLocal}. A serial run has one value where a team has several,
 * so no value may pass into or out of a <i>stint</i>: a thread's part of a region, or a task.
 */
public final class WatchedLocal<T extends @Nullable Object> {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  /** What a sequential thread and its teams have done with a variable. */
  private static final class Common {
    /** Whether one thread may hold a value that is meant for others too. */
    volatile boolean given;

    /** Whether a stint may have changed it since sequential code last set it. */
    volatile boolean left;
  }

  /** What one thread has done with it. */
  private static final class Own {
    final Common common;
    @Nullable Object setIn;
    @Nullable Object foundEmptyIn;

    Own(Common common) {
      this.common = common;
    }
  }

  private static final Map<Member, Map<ThreadLocal<?>, Common>> COMMON = new WeakHashMap<>();
  private static final ThreadLocal<Map<ThreadLocal<?>, Own>> OWN =
      ThreadLocal.withInitial(WeakHashMap::new);

  private final ThreadLocal<T> variable;
  private final String name;

  WatchedLocal(ThreadLocal<T> variable, String name) {
    this.variable = variable;
    this.name = name;
  }

  /** Is the variable's {@code get}. */
  public T get() {
    Own own = own();
    Object stint = Member.current().stint();
    if (stint == null ? own.common.left : own.common.given && !stint.equals(own.setIn)) {
      throw Refusal.of(
          "the ThreadLocal %s is read %s, so its value would differ from the serial run's: use a plain variable, or if each thread is to have its own, make it threadprivate"
              .formatted(
                  name,
                  stint == null
                      ? "after a region has used it"
                      : "in a region or task that has not set it, after other code has used it"));
    }
    T value = variable.get();
    if (value == null) {
      own.foundEmptyIn = stint;
    } else if (!(value instanceof Enum) && !IMMUTABLE.contains(value.getClass())) {
      mayChange(own.common, stint);
    }
    return value;
  }

  /** Is the variable's {@code set}. */
  public void set(T value) {
    replace(true);
    variable.set(value);
  }

  /** Is the variable's {@code remove}. */
  public void remove() {
    replace(false);
    variable.remove();
  }

  private void replace(boolean byValue) {
    Own own = own();
    Object stint = Member.current().stint();
    if (stint == null) {
      own.common.given = byValue || own.common.left;
      own.common.left = false;
    } else if (!stint.equals(own.setIn)) {
      // A thread that fills its own empty variable expects the others to do so too.
      if (byValue && !stint.equals(own.foundEmptyIn)) {
        own.common.given = true;
      }
      own.common.left = true;
      own.setIn = stint;
    }
  }

  private static void mayChange(Common common, @Nullable Object stint) {
    if (stint == null && !common.given) {
      common.given = true;
    } else if (stint != null && !common.left) {
      common.left = true;
    }
  }

  private Own own() {
    return OWN.get().computeIfAbsent(variable, WatchedLocal::meet);
  }

  private static synchronized Own meet(ThreadLocal<?> variable) {
    Member sequential = Objects.requireNonNull(Member.current().ancestor(0));
    return new Own(
        COMMON
            .computeIfAbsent(sequential, _ -> new WeakHashMap<>())
            .computeIfAbsent(variable, _ -> new Common()));
  }
}
