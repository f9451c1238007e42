package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Daemon;
import dev.cohort.mpi.transport.route.Hosts;
import dev.cohort.mpi.transport.route.Router;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** All that one rank has with other jobs, and that must go when it ends. */
public final class Relations {
  private static final long LONGEST_NAP_NANOS = 4_000_000;

  /** The name service. */
  public final Names names;

  final Engine engine;
  final Router router;
  final Address self;
  final Path folder;
  final int spareProcessors;
  final Set<Bridge> bridges = ConcurrentHashMap.newKeySet();

  private final Set<Doorway> doorways = ConcurrentHashMap.newKeySet();
  private final Set<Errand> errands = ConcurrentHashMap.newKeySet();

  /** A nonblocking call's thread. */
  public final class Errand {
    private final Daemon thread;
    private final boolean atRoot;

    private Errand(Runnable task, boolean atRoot) {
      this.atRoot = atRoot;
      thread =
          new Daemon(
              "cohort-errand",
              () -> {
                try {
                  task.run();
                } finally {
                  errands.remove(this);
                }
              });
    }

    /** Ends the root's wait for the other side. The other ranks hear of that from the root. */
    public void withdraw() {
      if (atRoot) {
        thread.interrupt();
      }
    }
  }

  public Relations(Control control, Engine engine, Router router) {
    this.engine = engine;
    this.router = router;
    self = new Address(control.job(), control.rank());
    folder = control.folder();
    spareProcessors = control.processors() - control.ranksOnHost();
    names = new Names(folder);
  }

  /** Returns whether this rank is connected to another job, or is open to one. */
  public boolean isActive() {
    return !bridges.isEmpty() || !doorways.isEmpty() || !errands.isEmpty();
  }

  /**
   * Names the host of a rank of this job, as all jobs that meet the rank will know it. Jobs that
   * have one host share its name. The hosts of any other job have names of that job's own, since
   * its ranks know each other's hosts only by number.
   */
  public String hostOf(int rank) {
    Hosts hosts = router.hosts();
    try {
      return hosts.isOne() ? Hosts.kernel() : self.job() + " " + hosts.of(rank);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.OTHER, "cannot name this host: " + e, e);
    }
  }

  /** Starts to listen, on loopback or for other hosts too. */
  public Doorway openDoorway(boolean loopback) {
    var doorway = new Doorway(router.settings(), loopback);
    doorways.add(doorway);
    return doorway;
  }

  /** Closes a doorway, if it is open. */
  public void closeDoorway(Doorway doorway) {
    doorway.close();
    doorways.remove(doorway);
  }

  /** Runs a rank's part in a nonblocking call. */
  public Errand start(Runnable task, boolean atRoot) {
    var errand = new Errand(task, atRoot);
    errands.add(errand);
    errand.thread.start();
    return errand;
  }

  /** Drives progress until something holds that no operation stands for. An interrupt stays set. */
  public void await(BooleanSupplier condition) {
    boolean interrupted = false;
    try {
      for (long nap = 1000; !condition.getAsBoolean(); nap = Math.min(2 * nap, LONGEST_NAP_NANOS)) {
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(nap);
        engine.poll();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Takes no more callers, and ends the calls that wait for one. The job must still be whole. */
  public void withdraw() {
    names.unpublishAll();
    errands.forEach(Errand::withdraw);
    doorways.forEach(this::closeDoorway);
    errands.forEach(errand -> errand.thread.join());
  }

  /** Says goodbye to all ranks of other jobs, once they have what was sent to them. */
  public void leave() {
    withdraw();
    try {
      await(engine.guests()::leaveAll);
    } catch (MpiException ignored) {
      // The job has failed meanwhile, and that is reported.
    }
    bridges.forEach(Bridge::join);
  }

  /** Stops the engine, and drops whatever is left. */
  public void close() {
    engine.stop(new MpiException(ErrorClass.OTHER, "MPI has ended on this rank"));
    withdraw();
    bridges.forEach(Bridge::join);
  }
}
