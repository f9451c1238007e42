package dev.cohort.omp;

/** A lock that its holder cannot set again: {@code omp_lock_t}. It needs no destroying. */
public final class OmpLock {
  private final OmpNestLock lock = new OmpNestLock();

  /** Makes a free lock: {@code omp_init_lock}. */
  public OmpLock() {}

  /** Waits for the lock, and takes it: {@code omp_set_lock}. */
  public void set() {
    if (lock.isMine()) {
      throw new IllegalStateException("this thread has set the lock already: use an OmpNestLock");
    }
    lock.set();
  }

  /** Frees the lock: {@code omp_unset_lock}. */
  public void unset() {
    lock.unset();
  }

  /** Takes the lock if it is free, and tells whether it was: {@code omp_test_lock}. */
  public boolean test() {
    return !lock.isMine() && lock.test() > 0;
  }
}
