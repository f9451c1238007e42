package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;

/**
 * Which targets a rank may access now, and which synchronisations it may make. A call that throws
 * changes nothing. Accesses read this with no lock, since the user orders them after their epoch's
 * start.
 */
public final class Epochs {
  enum Kind {
    NONE("no epoch"),
    LOCK("a lock"),
    LOCK_ALL("lockAll"),
    START("start");

    private final String name;

    Kind(String name) {
      this.name = name;
    }
  }

  private static final long CLOSED = 0;

  /** For each rank, the number of the lock or start that covers it, or CLOSED. */
  private final long[] open;

  private long opened;
  private Kind kind = Kind.NONE;
  private int locks;
  private boolean posted;

  /** A fence opens an epoch only if an access follows it. */
  private boolean fenced;

  private boolean usedSinceFence;

  Epochs(int ranks) {
    open = new long[ranks];
  }

  /** Notes an access to a rank that an epoch covers. */
  public void onAccess() {
    if (fenced) {
      usedSinceFence = true;
    }
  }

  /** Tells the epochs that cover a rank apart. */
  public long numberAt(int rank) {
    return open[rank];
  }

  public boolean covers(int rank) {
    return open[rank] != CLOSED || fenced;
  }

  public void requireCovers(int rank) {
    if (!covers(rank)) {
      throw refusal("no epoch is open for rank " + rank + ": call fence, start or lock first");
    }
  }

  void requireAny() {
    if (kind == Kind.NONE && !fenced) {
      throw refusal("no epoch is open: call fence, start or lock first");
    }
  }

  synchronized void fence(boolean opens) {
    requireNoEpoch();
    requireNotPosted();
    fenced = opens;
    usedSinceFence = false;
  }

  synchronized void lock(int rank) {
    if (kind != Kind.LOCK) {
      begin(Kind.LOCK);
    } else if (open[rank] != CLOSED) {
      throw refusal("rank " + rank + " is locked already");
    }
    open[rank] = ++opened;
    locks++;
  }

  synchronized void unlock(int rank) {
    if (kind != Kind.LOCK || open[rank] == CLOSED) {
      throw refusal("lock has not been called for rank " + rank);
    }
    open[rank] = CLOSED;
    if (--locks == 0) {
      kind = Kind.NONE;
    }
  }

  synchronized void begin(Kind next, int[] ranks) {
    begin(next);
    for (int rank : ranks) {
      open[rank] = ++opened;
    }
  }

  synchronized void end(Kind current) {
    if (kind != current) {
      throw refusal(current.name + " has not been called");
    }
    kind = Kind.NONE;
    Arrays.fill(open, CLOSED);
  }

  synchronized void post() {
    requireNotPosted();
    leaveFence();
    posted = true;
  }

  synchronized void unpost() {
    posted = false;
  }

  public synchronized void requireAllEnded() {
    requireNoEpoch();
    requireNotPosted();
    leaveFence();
  }

  private void begin(Kind next) {
    requireNoEpoch();
    leaveFence();
    kind = next;
  }

  private void leaveFence() {
    if (usedSinceFence) {
      throw refusal("accesses since the last fence need another fence first");
    }
    fenced = false;
  }

  private void requireNoEpoch() {
    if (kind != Kind.NONE) {
      throw refusal("the epoch of " + kind.name + " is still open");
    }
  }

  private void requireNotPosted() {
    if (posted) {
      throw refusal("the epoch of post is still open");
    }
  }

  static MpiException refusal(String why) {
    return new MpiException(ErrorClass.RMA_SYNC, why);
  }
}
