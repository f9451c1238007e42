package dev.cohort.launcher.host;

import dev.cohort.mpi.control.Logbook;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The processes of a job: its ranks, and whatever they have started. */
final class RankProcesses {
  /** How long ranks have for their shutdown hooks. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  private static final long DEATH_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final List<Process> ranks = new ArrayList<>();
  private final List<Logbook> logbooks = new ArrayList<>();
  private final Set<ProcessHandle> offspring = new HashSet<>();

  void add(Process rank, Logbook logbook) {
    ranks.add(rank);
    logbooks.add(logbook);
  }

  /** Notes the ranks' descendants, since nothing leads to them once their rank has died. */
  void noteOffspring() {
    offspring.removeIf(process -> !process.isAlive());
    Set<ProcessHandle> own = new HashSet<>();
    for (Process rank : ranks) {
      own.add(rank.toHandle());
    }
    // One search serves all ranks, as each search reads the system's whole table of processes.
    for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
      if (descendsFrom(own, process)) {
        offspring.add(process);
      }
    }
  }

  /** Asks all processes to end, and soon kills those that have not. It outlasts an interrupt. */
  void end() {
    noteOffspring();
    // Process.destroy would also close the pipes, and lose the last output.
    List<ProcessHandle> all = new ArrayList<>();
    ranks.forEach(rank -> all.add(rank.toHandle()));
    all.addAll(offspring);
    for (int i = 0; i < ranks.size(); i++) {
      // A JVM that is still starting has no hooks to run, and may print an error if asked to end.
      if (logbooks.get(i).isEmpty()) {
        all.get(i).destroyForcibly();
      }
    }
    all.forEach(ProcessHandle::destroy);
    awaitRanks(GRACE_NANOS);
    all.forEach(ProcessHandle::destroyForcibly);
    awaitRanks(DEATH_NANOS);
  }

  private static boolean descendsFrom(Set<ProcessHandle> ancestors, ProcessHandle process) {
    ProcessHandle parent = process.parent().orElse(null);
    return parent != null
        && !parent.equals(ProcessHandle.current())
        && (ancestors.contains(parent) || descendsFrom(ancestors, parent));
  }

  private void awaitRanks(long nanos) {
    long start = System.nanoTime();
    boolean interrupted = false;
    while (ranks.stream().anyMatch(Process::isAlive) && System.nanoTime() - start < nanos) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
