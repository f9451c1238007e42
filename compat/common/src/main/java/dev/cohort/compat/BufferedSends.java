package dev.cohort.compat;

import dev.cohort.mpi.Comm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * A process's attached buffer: {@code MPI_Buffer_attach}. Its memory goes unused, since each of
 * Cohort's communicators allocates what its buffered sends need.
 */
public final class BufferedSends {
  private final Set<Comm> senders = Collections.newSetFromMap(new WeakHashMap<>());
  private long attached;

  /** Starts with no buffer, which limits nothing. */
  public BufferedSends() {}

  /** Hears of a buffer of so many bytes. */
  public synchronized void attach(long bytes) {
    attached = bytes;
  }

  /** Returns a communicator, ready for a buffered send. */
  public synchronized Comm on(Comm comm) {
    senders.add(comm);
    if (attached > Runtime.getRuntime().maxMemory() / 4) {
      comm.limitSendBuffer(attached);
    }
    return comm;
  }

  /** Waits until the buffered messages have gone: {@code MPI_Buffer_detach}. */
  public void detach() {
    List<Comm> all;
    synchronized (this) {
      all = new ArrayList<>(senders);
      attached = 0;
    }
    all.forEach(Comm::flushSendBuffer);
  }
}
