package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.page.Pages;
import dev.cohort.omp.runtime.Reduction;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node that {@link Guards} reports to. */
public interface Guarded {
  /** What a program may do that its nodes must know of, or refuse. */
  enum Deed {
    THREAD,
    PARALLEL_STREAM,
    SHUTDOWN_HOOK,
    SETTINGS,
    INPUT,
    ATOMICS
  }

  Pages pages();

  /** Returns the loader of the program's classes. */
  ClassLoader loader();

  /** Hears of a deed, and of its file and line. */
  void hear(Deed deed, String where);

  /** Comes before {@code System.exit}. */
  void exit(int status);

  /** Refuses a way of synchronising, if a region uses it on a shared object. */
  void requirePrivate(Object object, String use);

  /** Refuses the use of a field, or for null of any, whose value is on another node. */
  void requirePresent(Object holder, @Nullable String field);

  /** Returns the values of a class's static fields, or null if this node is to work them out. */
  @Nullable Map<String, @Nullable Object> initialising(Class<?> type);

  void initialised(Class<?> type);

  /** Says whether the lock that this thread is taking guards nothing but updates. */
  void onlyUpdates(boolean only);

  /**
   * Comes before such a body's use of a variable.
   *
   * @param field null for an element of an array
   * @param operator null if the variable is only read
   */
  void touch(
      Object holder,
      Class<?> declarer,
      @Nullable String field,
      int index,
      @Nullable Reduction operator);

  /** Gives the bits of the long or double by which the next update multiplies. */
  void factor(long bits);
}
