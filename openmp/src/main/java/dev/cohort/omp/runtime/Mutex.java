package dev.cohort.omp.runtime;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** A lock that is taken in the node, and then among the nodes. A failed team stops waiting. */
public final class Mutex {
  private static final ConcurrentHashMap<String, Mutex> CRITICAL = new ConcurrentHashMap<>();

  /** Atomic accesses share these by their index or field, so most need not wait for each other. */
  private static final Mutex[] ATOMIC = new Mutex[256];

  private static final int SPINS = 200;
  private static final int PATIENCE_MILLIS = 50;

  static {
    for (int i = 0; i < ATOMIC.length; i++) {
      ATOMIC[i] = new Mutex(i);
    }
  }

  private final Object name;
  private final ReentrantLock local = new ReentrantLock();

  /** Makes a lock that other nodes know by a name. */
  public Mutex(Object name) {
    this.name = name;
  }

  /** Returns the name by which other nodes know it. */
  public Object name() {
    return name;
  }

  static Mutex ofCritical(String name) {
    Mutex known = CRITICAL.get(name);
    return known != null ? known : CRITICAL.computeIfAbsent(name, Mutex::new);
  }

  static Mutex ofAtomic(int key) {
    return ATOMIC[(key * 0x9E3779B9) >>> 24];
  }

  /** Waits for the lock. */
  public void lock(Member member) {
    member.team.requireAlive();
    if (!local.tryLock()) {
      await(member.team);
    }
    enter(member, true);
  }

  /** Takes the lock if that needs no wait. */
  public boolean tryLock(Member member) {
    member.team.requireAlive();
    return local.tryLock() && enter(member, false);
  }

  /** Gives up one hold. */
  public void unlock(Member member) {
    try {
      if (member.team.outermost != Nodes.ALONE && holds() == 1) {
        member.team.outermost.release(name);
      }
    } finally {
      local.unlock();
    }
  }

  /** Returns how often the calling thread holds the lock. */
  public int holds() {
    return local.getHoldCount();
  }

  private boolean enter(Member member, boolean waits) {
    Nodes nodes = member.team.outermost;
    if (nodes == Nodes.ALONE || holds() > 1) {
      return true;
    }
    boolean held = false;
    try {
      if (waits) {
        nodes.acquire(name);
      }
      held = waits || nodes.tryAcquire(name);
      return held;
    } finally {
      if (!held) {
        local.unlock();
      }
    }
  }

  private void await(Team team) {
    // Looking seldom leaves the lock's cache line with its holder.
    for (int spins = 0; spins < SPINS && !team.crowded; spins++) {
      for (int i = 0; i < Math.min(spins + 1, 16); i++) {
        Thread.onSpinWait();
      }
      if (!local.isLocked() && local.tryLock()) {
        return;
      }
    }
    boolean interrupted = false;
    try {
      while (true) {
        team.requireAlive();
        try {
          if (local.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
            return;
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
