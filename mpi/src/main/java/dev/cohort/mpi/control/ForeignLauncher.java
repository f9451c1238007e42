package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Slurm's or Hydra's PMI server. The ranks do for themselves what our launcher would: name the job,
 * make a folder on each host, and count who is there. A process can start and finish PMI only once,
 * so this lasts until it exits.
 */
final class ForeignLauncher implements Supervisor {
  private static final String MEMBER = "member-";

  /** An abort makes the launcher drop the output that it has yet to read. */
  private static final long LAST_OUTPUT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static @Nullable ForeignLauncher ofThisProcess;

  private final int rank = variable("PMI_RANK");
  private final PmiChannel channel = new PmiDescriptor(variable("PMI_FD"));
  private final Guard guard = new Guard();
  private final PmiClient pmi = new PmiClient(channel);
  private final JobFolder folder;
  private final Assignment assignment;
  private boolean inUse;
  private boolean exiting;

  private ForeignLauncher() throws IOException {
    if (rank == 0) {
      pmi.put("job", JobFolder.newJobName());
    }
    pmi.barrier();
    String job = pmi.get("job");
    try {
      // Hosts may share a temporary folder.
      Path path = JobFolder.pathFor(job + "-" + Integer.toHexString(HostName.get().hashCode()));
      guard.removesAfterDeath(path);
      folder = JobFolder.share(path, MEMBER + rank, Processors.allowed(), pmi::barrier);
      assignment = new Assignment(job, rank, variable("PMI_SIZE"), pmi.program(), "", census(path));
    } catch (IOException | MpiException e) {
      throw abort(1, e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::exit, "cohort-exit"));
  }

  /** Begins a run of MPI in this process. */
  static synchronized Control begin() {
    if (ofThisProcess == null) {
      try {
        ofThisProcess = new ForeignLauncher();
      } catch (IOException e) {
        throw new MpiException(ErrorClass.OTHER, "cannot start under PMI: " + e.getMessage(), e);
      }
    }
    return ofThisProcess.newControl();
  }

  @Override
  public PmiClient pmi() {
    return pmi;
  }

  @Override
  public Error abort(int status, Throwable cause) {
    try {
      Failure failure = Failure.of(rank, status, cause);
      System.out.flush();
      System.err.print(failure.report());
      System.err.flush();
      Thread.interrupted();
      LockSupport.parkNanos(LAST_OUTPUT_NANOS);
      channel.send(PmiMessage.of("abort").with("exitcode", failure.status()));
      guard.aborted();
      Runtime.getRuntime().halt(failure.status());
    } catch (IOException | RuntimeException | Error e) {
      // The guard aborts instead.
      Runtime.getRuntime().halt(1);
    }
    return new AssertionError("halt returned");
  }

  @Override
  public synchronized void finish() {
    inUse = false;
    if (exiting) {
      leave();
    }
  }

  private synchronized Control newControl() {
    inUse = true;
    pmi.forgetKeys();
    return new ProcessControl(assignment, this);
  }

  /** A rank that has used sessions finishes in a shutdown hook too, before or after this one. */
  private synchronized void exit() {
    exiting = true;
    if (ExitNote.isSignalled()) {
      return;
    }
    if (inUse) {
      guard.exiting();
    } else {
      leave();
    }
  }

  private void leave() {
    folder.leave();
    pmi.finish();
    guard.finished();
  }

  /** Each member's file lists its processors, as the launcher may have bound it to some. */
  private static Assignment.HostShare census(Path folder) throws IOException {
    int ranks = 0;
    BitSet all = new BitSet();
    try (DirectoryStream<Path> members = Files.newDirectoryStream(folder, MEMBER + "*")) {
      for (Path member : members) {
        ranks++;
        all.or(Processors.parse(Files.readString(member)));
      }
    }
    int available = Runtime.getRuntime().availableProcessors();
    boolean hasQuota = available != Processors.parse(Processors.allowed()).cardinality();
    return new Assignment.HostShare(folder, ranks, hasQuota ? available : all.cardinality(), "");
  }

  private static int variable(String name) {
    return Integer.parseInt(System.getenv(name));
  }
}
