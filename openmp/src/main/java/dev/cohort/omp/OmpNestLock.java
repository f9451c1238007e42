package dev.cohort.omp;

import dev.cohort.omp.runtime.Member;
import dev.cohort.omp.runtime.Mutex;
import java.util.concurrent.ThreadLocalRandom;

/** A lock that its holder may set again: {@code omp_nest_lock_t}. It needs no destroying. */
public final class OmpNestLock {
  /** Its name tells it from all others, also those that other nodes make. */
  private final Mutex mutex = new Mutex(ThreadLocalRandom.current().nextLong());

  /** Makes a free lock: {@code omp_init_nest_lock}. */
  public OmpNestLock() {}

  /** Waits for the lock, and takes it once more: {@code omp_set_nest_lock}. */
  public void set() {
    mutex.lock(Member.current());
  }

  /** Undoes one {@link #set}: {@code omp_unset_nest_lock}. */
  public void unset() {
    if (!isMine()) {
      throw new IllegalStateException("this thread has not set the lock");
    }
    mutex.unlock(Member.current());
  }

  /**
   * Takes the lock if that needs no wait: {@code omp_test_nest_lock}. Returns how often this thread
   * now holds it, or 0.
   */
  public int test() {
    return mutex.tryLock(Member.current()) ? mutex.holds() : 0;
  }

  boolean isMine() {
    return mutex.holds() > 0;
  }
}
