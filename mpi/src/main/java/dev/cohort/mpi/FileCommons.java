package dev.cohort.mpi;

import dev.cohort.mpi.io.Disk;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a file share: a pointer, and the lock of atomic mode. Each is a window on rank
 * 0, so it needs no file lock and works while that rank computes.
 */
final class FileCommons {
  private static final int HOME = 0;

  private final Comm comm;
  private final Disk disk;
  private final Window pointer;
  private volatile @Nullable Window lock;

  /** A window's lock belongs to a rank, so its threads take turns. */
  private final ReentrantLock turn = new ReentrantLock();

  /** All ranks make theirs together. */
  FileCommons(Comm comm, Disk disk, long start) {
    this.comm = comm;
    this.disk = disk;
    pointer = allocate();
    pointer.lockAll();
    if (comm.rank() == HOME) seek(start);
    comm.barrier();
  }

  private Window allocate() {
    return Window.allocate(comm, comm.rank() == HOME ? Long.BYTES : 0, Long.BYTES);
  }

  /** Moves the pointer on, and returns where it was. */
  long advance(long elements) {
    return pointer.fetchAndOp(elements, Op.SUM, HOME, 0);
  }

  void seek(long offset) {
    var _ = pointer.fetchAndOp(offset, Op.REPLACE, HOME, 0);
  }

  /** Prepares for {@link #atomically}, together with the other ranks. */
  void makeLock() {
    if (lock == null) lock = allocate();
  }

  /** Makes an access while no other rank writes, and if it writes, while none reads. */
  long atomically(boolean writes, LongSupplier access) {
    Window window = Objects.requireNonNull(lock);
    turn.lock();
    try {
      if (writes) window.lock(HOME);
      else window.lockShared(HOME);
      try {
        disk.refresh();
        long result = access.getAsLong();
        disk.publish();
        return result;
      } finally {
        window.unlock(HOME);
      }
    } finally {
      turn.unlock();
    }
  }

  /** Frees the windows, and returns once all ranks have called it. */
  void free() {
    pointer.unlockAll();
    pointer.free();
    Window window = lock;
    if (window != null) window.free();
  }
}
