package dev.cohort.mpi;

import dev.cohort.mpi.MpiFile.Mode;
import dev.cohort.mpi.io.Collective;
import dev.cohort.mpi.io.Disk;
import dev.cohort.mpi.io.Hints;
import dev.cohort.mpi.io.Independent;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a rank keeps of a file, and how the ranks open and close it. */
final class OpenFile {
  /** The user's communicator, which may since have been closed. */
  final Comm comm;

  /** Carries the file's requests and its error handler, and no messages. */
  final Comm reporter;

  final Path path;
  final Set<Mode> modes;
  final FilePeers peers;
  final Disk disk;
  final FileCommons commons;
  final Independent independent;
  final Collective collective;

  /**
   * Two backlogs, since a collective call may wait for a rank that waits for an independent one.
   */
  final Backlog independents = new Backlog();

  final Backlog collectives = new Backlog();

  /** The failures of writes for which nobody has waited yet. */
  final Map<FileTransfer, MpiException> unreported = new ConcurrentHashMap<>();

  /** This rank's file pointer, in elements. */
  final AtomicLong pointer = new AtomicLong();

  volatile FileView view = FileView.ofAllBytes();
  volatile Hints hints;
  volatile boolean atomic;
  volatile ErrorHandler errorHandler;

  /** The split call that has begun. */
  volatile @Nullable Request split;

  private final AtomicBoolean closed = new AtomicBoolean();

  /** Opens a file, together with the other ranks. */
  OpenFile(Comm comm, FilePeers peers, Path path, Set<Mode> modes, Map<String, String> given) {
    this.comm = comm;
    this.peers = peers;
    this.path = path;
    this.modes = modes;
    errorHandler = comm.errorHandler();
    reporter = comm.hidden(comm.context);
    reporter.setErrorHandler((_, error) -> errorHandler.handle(comm, error));
    var opening = new Opening(given);
    long start = opening.run();
    hints = opening.hints;
    disk = Objects.requireNonNull(opening.disk);
    try {
      commons = new FileCommons(peers.comm, disk, start);
    } catch (RuntimeException e) {
      disk.close();
      throw e;
    }
    independent = new Independent(disk);
    collective = new Collective(disk, peers, independent);
    pointer.set(start);
    comm.owner.files.add(this);
  }

  private final class Opening {
    private final Map<String, String> given;
    Hints hints = Hints.standard(peers.size());
    @Nullable Disk disk;

    Opening(Map<String, String> given) {
      this.given = given;
    }

    /** Returns where the pointers start. */
    long run() {
      try {
        return peers.together("open", this::open);
      } catch (RuntimeException e) {
        if (disk != null) disk.close();
        throw e;
      }
    }

    /** Rank 0 goes first, so that it alone creates the file. */
    private long open() {
      checkModes();
      hints = hints.with(given);
      peers.requireSame("the modes", modes.stream().mapToLong(mode -> 1L << mode.ordinal()).sum());
      peers.requireSame("the hints", hints.fingerprint());
      long name = path.toAbsolutePath().normalize().toString().hashCode();
      if (Arrays.stream(peers.meet(name)).anyMatch(theirs -> theirs[0] != name)) {
        peers.requireSame("which file to open", Disk.identity(path));
      }
      long size = 0;
      if (peers.rank() == 0) {
        disk = Disk.open(path, options(true));
        size = modes.contains(Mode.APPEND) ? disk.size() : 0;
      }
      size = peers.meet(size)[0][0];
      if (disk == null) disk = Disk.open(path, options(false));
      return size;
    }
  }

  private void checkModes() {
    var ways = EnumSet.of(Mode.READ_ONLY, Mode.WRITE_ONLY, Mode.READ_WRITE);
    ways.retainAll(modes);
    boolean creates = modes.contains(Mode.CREATE) || modes.contains(Mode.EXCLUSIVE);
    String fault;
    if (ways.size() != 1) fault = "need exactly one of READ_ONLY, WRITE_ONLY and READ_WRITE";
    else if (creates && !isWritable()) fault = "would create a file that cannot be written";
    else if (modes.containsAll(Set.of(Mode.SEQUENTIAL, Mode.READ_WRITE))) fault = "conflict";
    else return;
    throw new MpiException(ErrorClass.AMODE, "the modes " + modes + " " + fault);
  }

  private Set<StandardOpenOption> options(boolean first) {
    var options = EnumSet.noneOf(StandardOpenOption.class);
    if (!modes.contains(Mode.WRITE_ONLY)) options.add(StandardOpenOption.READ);
    if (isWritable()) options.add(StandardOpenOption.WRITE);
    if (modes.contains(Mode.CREATE)) {
      // An NFS client may remember that the file was missing, unless it is asked to create it.
      if (first || Disk.isOnNfs(path)) options.add(StandardOpenOption.CREATE);
      if (first && modes.contains(Mode.EXCLUSIVE)) options.add(StandardOpenOption.CREATE_NEW);
    }
    return options;
  }

  boolean isWritable() {
    return !modes.contains(Mode.READ_ONLY);
  }

  boolean isClosed() {
    return closed.get();
  }

  void requireOpen() {
    if (isClosed()) throw new MpiException(ErrorClass.FILE, "the file has been closed");
  }

  void requireAccess(boolean writes) {
    if (modes.contains(writes ? Mode.READ_ONLY : Mode.WRITE_ONLY)) {
      throw writes
          ? new MpiException(ErrorClass.READ_ONLY, "the file is open only for reading")
          : new MpiException(ErrorClass.ACCESS, "the file is open only for writing");
    }
  }

  void requireRandomAccess() {
    if (modes.contains(Mode.SEQUENTIAL)) {
      throw new MpiException(
          ErrorClass.UNSUPPORTED_OPERATION, "a SEQUENTIAL file has only shared() reads and writes");
    }
  }

  /** Returns an error with the file's name. */
  MpiException named(MpiException error) {
    return DataChecks.in(path.toString(), error);
  }

  /** Waits for the accesses that go on in the background. */
  void settle() {
    independents.await();
    collectives.await();
  }

  /** Closes the file, together with the other ranks. */
  void close() {
    if (closed.compareAndSet(false, true)) {
      settle();
      closeSettled();
    }
  }

  /** Starts to close the file, and waits for no rank. The end of this rank reports a failure. */
  void closeInBackground() {
    if (closed.compareAndSet(false, true)) {
      collectives.add(
          () -> {
            try {
              independents.await();
              closeSettled();
            } catch (RuntimeException e) {
              comm.owner.files.report(DataChecks.in("close", named(MpiException.of(e))));
            }
          });
    }
  }

  private void closeSettled() {
    try {
      // This waits for all ranks, and cannot be mistaken for a call that another is still making.
      commons.free();
      peers.together("close", this::finish);
    } finally {
      peers.comm.close();
      disk.close();
      comm.owner.files.remove(this);
    }
  }

  private long finish() {
    if (modes.contains(Mode.DELETE_ON_CLOSE)) {
      disk.close();
      peers.meet();
      if (peers.rank() == 0) Disk.delete(path);
    } else {
      disk.sync();
      disk.close();
    }
    for (MpiException lost : unreported.values()) {
      throw new MpiException(
          lost.errorCode(),
          "a write failed, and nothing has waited for it: " + lost.getMessage(),
          lost);
    }
    return 0;
  }

  /** Lets go of the file on a rank that has failed. */
  void release() {
    closed.set(true);
    try {
      disk.close();
      if (modes.contains(Mode.DELETE_ON_CLOSE)) Disk.delete(path);
    } catch (MpiException lesser) {
      // The rank's own failure is the one to report, and another rank may have deleted the file.
    }
  }
}
