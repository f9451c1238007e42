package dev.cohort.mpi;

import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.io.Disk;
import dev.cohort.mpi.io.Hints;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * A file that the ranks of a communicator have open together: {@code MPI_File}. Its reads and
 * writes are in {@link FileAccess}.
 *
 * <p>A collective call that fails on one rank throws on all. Any thread may call at any time,
 * except that the collective calls on one file must be made one after another. Those that are not
 * reads or writes first wait for this rank's accesses in the background.
 *
 * <p>This is not {@link AutoCloseable}: closing is collective, so a rank that had failed would wait
 * there and never end the job. Call {@link #use} instead.
 */
public final class MpiFile extends FileAccess<Status> {
  /** For {@link #setView}, where the shared pointer is: {@code MPI_DISPLACEMENT_CURRENT}. */
  public static final long DISPLACEMENT_CURRENT = Long.MIN_VALUE;

  /** How to open a file: {@code MPI_MODE_*}. Give exactly one of the first three. */
  public enum Mode {
    READ_ONLY,
    WRITE_ONLY,
    READ_WRITE,
    /** Creates the file if it is missing. One that exists keeps its contents. */
    CREATE,
    /** With {@link #CREATE}, fails if the file exists. */
    EXCLUSIVE,
    DELETE_ON_CLOSE,
    /** Promises that nothing else has the file open. */
    UNIQUE_OPEN,
    /** Allows only the shared pointer, and no seeking. */
    SEQUENTIAL,
    /** Starts all pointers at the end of the file. */
    APPEND
  }

  /** What a seek counts from: {@code MPI_SEEK_SET}, {@code MPI_SEEK_CUR}, {@code MPI_SEEK_END}. */
  public enum From {
    START,
    CURRENT,
    END
  }

  /** The arguments of {@link #setView}. */
  public record View(
      long displacement,
      Datatype<?> elementType,
      Datatype<?> fileType,
      DataRepresentation representation) {}

  /**
   * Work on an open file.
   *
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface Work<E extends Exception> {
    void run(MpiFile file) throws E;
  }

  private MpiFile(OpenFile file) {
    super(file, FileTransfer::block, Pointer.INDIVIDUAL, 0);
  }

  /**
   * Opens a file. All ranks call it, with the same modes and a path to the same file: {@code
   * MPI_File_open}. The file starts with the communicator's error handler.
   */
  public static MpiFile open(Comm comm, Path path, Mode... modes) {
    return open(comm, path, Map.of(), modes);
  }

  /** The same, with {@linkplain #setInfo hints}. */
  public static MpiFile open(Comm comm, Path path, Map<String, String> hints, Mode... modes) {
    if (Interception.sees(comm)) {
      return Interception.around(
          comm, "open", Interceptor.Mode.BLOCKING, () -> open(comm, path, hints, modes));
    }
    comm.requireIntra("open");
    Set<Mode> wanted = EnumSet.noneOf(Mode.class);
    wanted.addAll(List.of(modes));
    var peers = new FilePeers(comm.unhandled(Creation.duplicate(comm, "open")));
    peers.comm.dossier.purpose = "the file " + path;
    try {
      return new MpiFile(
          new OpenFile(comm, peers, path, Collections.unmodifiableSet(wanted), hints));
    } catch (MpiException e) {
      peers.comm.close();
      throw comm.raise("open", DataChecks.in(path.toString(), e));
    }
  }

  /** Deletes a file. One rank calls it, and an error has no handler: {@code MPI_File_delete}. */
  public static void delete(Path path) {
    try {
      Disk.delete(path);
    } catch (MpiException e) {
      throw DataChecks.in("delete: " + path, e);
    }
  }

  /**
   * Does some work and then {@linkplain #close closes} the file. If the work throws, this throws
   * the same at once, and the file closes in the background.
   */
  public <E extends Exception> void use(Work<E> work) throws E {
    try {
      work.run(this);
      close();
    } finally {
      file.closeInBackground();
    }
  }

  /**
   * {@linkplain #sync Syncs} and closes the file, unless it is closed. All ranks call it: {@code
   * MPI_File_close}. The end of a rank closes the files that it has left open.
   */
  public void close() {
    if (!file.isClosed()) seen("close", done(file::close));
  }

  /** Waits for the call that {@link #begin} has started, and returns its status. */
  public Status end() {
    Request begun = file.split;
    if (begun == null) {
      throw failure("end", new MpiException(ErrorClass.REQUEST, "no call has begun"));
    }
    file.split = null;
    return Interception.around(file.comm, "end", Interceptor.Mode.ON_REQUESTS, begun::finish);
  }

  /** Returns the file's length in bytes: {@code MPI_File_get_size}. */
  public long size() {
    return local("size", file.disk::size);
  }

  /** Cuts the file, or extends it with zeros. All ranks call it: {@code MPI_File_set_size}. */
  public void setSize(long bytes) {
    changeSize("setSize", bytes, () -> file.disk.resize(bytes));
  }

  /**
   * Claims space for the first bytes, and extends the file with zeros if it is shorter. All ranks
   * call it: {@code MPI_File_preallocate}.
   */
  public void preallocate(long bytes) {
    changeSize("preallocate", bytes, () -> file.disk.preallocate(bytes));
  }

  private void changeSize(String call, long bytes, Runnable change) {
    together(
        call,
        () -> {
          file.requireAccess(true);
          file.requireRandomAccess();
          if (bytes < 0) throw new MpiException(ErrorClass.ARG, "size " + bytes + " is negative");
          file.disk.publish();
          file.peers.requireSame("the size", bytes);
          if (file.peers.rank() == 0) change.run();
          shareWrites();
        });
  }

  /**
   * Takes all ranks' writes to the storage device, and lets each rank read the others'. All ranks
   * call it: {@code MPI_File_sync}.
   */
  public void sync() {
    together(
        "sync",
        () -> {
          file.disk.sync();
          shareWrites();
        });
  }

  private void shareWrites() {
    file.disk.publish();
    file.peers.meet();
    file.disk.refresh();
  }

  /** Sets a view of {@linkplain DataRepresentation#NATIVE native} data. */
  public void setView(long displacement, Datatype<?> elementType, Datatype<?> fileType) {
    setView(displacement, elementType, fileType, DataRepresentation.NATIVE);
  }

  /**
   * Says which bytes this rank sees, and sets the pointers to 0. All ranks call it: {@code
   * MPI_File_set_view}.
   *
   * @param displacement where the view begins, in bytes, or {@link #DISPLACEMENT_CURRENT}
   * @param elementType what offsets count, and buffers consist of; as large on all ranks
   * @param fileType elements and gaps, repeated through the file; if the file can be written, its
   *     displacements must ascend
   */
  public void setView(
      long displacement,
      Datatype<?> elementType,
      Datatype<?> fileType,
      DataRepresentation representation) {
    FileView[] view = {file.view};
    together(
        "setView",
        () -> {
          file.peers.requireSame("the data representation", representation.name().hashCode());
          long start =
              displacement == DISPLACEMENT_CURRENT
                  ? offsetOf(file.commons.advance(0))
                  : displacement;
          var given = new View(start, elementType, fileType, representation);
          view[0] = new FileView(given, file.isWritable());
          file.peers.requireSame("the size of the element type", view[0].unit);
          if (file.peers.rank() == 0) file.commons.seek(0);
        });
    file.view = view[0];
    file.pointer.set(0);
  }

  /** Returns the view: {@code MPI_File_get_view}. */
  public View view() {
    return file.view.given;
  }

  /** Returns a type's extent in the view's representation: {@code MPI_File_get_type_extent}. */
  public long extent(Datatype<?> type) {
    return local("extent", () -> file.view.inFile(type).extent());
  }

  /** Returns where in the file an element of the view is: {@code MPI_File_get_byte_offset}. */
  public long byteOffset(long offset) {
    return local("byteOffset", () -> offsetOf(offset));
  }

  private long offsetOf(long element) {
    FileView view = file.view;
    return view.bytes.offsetOf(view.positionOf(element));
  }

  /** Returns this rank's pointer, in elements of the view: {@code MPI_File_get_position}. */
  public long position() {
    return local("position", file.pointer::get);
  }

  /** Moves this rank's pointer, by elements of the view: {@code MPI_File_seek}. */
  public void seek(long offset, From from) {
    local("seek", done(() -> file.pointer.set(target(offset, from, file.pointer::get))));
  }

  /** Returns the shared pointer: {@code MPI_File_get_position_shared}. */
  public long sharedPosition() {
    return seen("sharedPosition", ifOpen(() -> file.commons.advance(0)));
  }

  /** Moves the shared pointer. All ranks call it alike: {@code MPI_File_seek_shared}. */
  public void seekShared(long offset, From from) {
    together(
        "seekShared",
        () -> {
          file.disk.publish();
          file.peers.requireSame("where to seek", offset * From.values().length + from.ordinal());
          if (file.peers.rank() == 0) {
            file.commons.seek(target(offset, from, () -> file.commons.advance(0)));
          }
        });
  }

  private long target(long offset, From from, LongSupplier current) {
    file.requireRandomAccess();
    long origin =
        switch (from) {
          case START -> 0;
          case CURRENT -> current.getAsLong();
          case END -> file.view.end(file.disk.size());
        };
    long target = Sizes.plus(origin, offset);
    var _ = offsetOf(target);
    return target;
  }

  /** Returns whether atomic mode is on: {@code MPI_File_get_atomicity}. */
  public boolean isAtomic() {
    return file.atomic;
  }

  /**
   * Says whether each read and write happens as a whole, and is seen by all ranks with no {@link
   * #sync}. All ranks call it alike: {@code MPI_File_set_atomicity}.
   */
  public void setAtomic(boolean atomic) {
    together(
        "setAtomic",
        () -> {
          file.disk.publish();
          file.peers.requireSame("atomic mode", atomic ? 1 : 0);
          if (atomic) file.commons.makeLock();
        });
    file.atomic = atomic;
  }

  /** Returns the hints, with the values in use: {@code MPI_File_get_info}. */
  public Map<String, String> info() {
    return file.hints.all();
  }

  /**
   * Adds hints. All ranks call it, with the same {@code collective_buffering}, {@code
   * cb_buffer_size} and {@code cb_nodes}; other hints change nothing: {@code MPI_File_set_info}.
   */
  public void setInfo(Map<String, String> hints) {
    together(
        "setInfo",
        () -> {
          Hints merged = file.hints.with(hints);
          file.peers.requireSame("the hints", merged.fingerprint());
          file.hints = merged;
        });
  }

  /** Returns the path that opened the file. */
  public Path path() {
    return file.path;
  }

  /** Returns the modes that opened the file: {@code MPI_File_get_amode}. */
  public Set<Mode> modes() {
    return file.modes;
  }

  /** Returns the ranks that have the file open: {@code MPI_File_get_group}. */
  public Group group() {
    return file.comm.group();
  }

  /** Returns the error handler: {@code MPI_File_get_errhandler}. */
  public ErrorHandler errorHandler() {
    return file.errorHandler;
  }

  /**
   * Sets the handler, which gets the communicator that opened the file: {@code
   * MPI_File_set_errhandler}.
   */
  public void setErrorHandler(ErrorHandler handler) {
    file.errorHandler = handler;
  }

  /**
   * Passes an error to the handler, and returns it for throwing: {@code MPI_File_call_errhandler}.
   */
  public MpiException raise(MpiException error) {
    return file.reporter.raise(error);
  }

  @Override
  public String toString() {
    return file.path + " " + file.modes;
  }

  /** Makes a collective call. */
  private void together(String call, Runnable body) {
    seen(
        call,
        ifOpen(
            () -> {
              file.settle();
              return file.peers.together(call, done(body));
            }));
  }

  /** Makes a call that involves no other rank. */
  private long local(String call, LongSupplier body) {
    return reported(call, ifOpen(body));
  }

  /** Makes a call that an interceptor sees. */
  private long seen(String call, LongSupplier body) {
    return Interception.around(
        file.comm, call, Interceptor.Mode.BLOCKING, () -> reported(call, body));
  }

  private long reported(String call, LongSupplier body) {
    try {
      return body.getAsLong();
    } catch (MpiException e) {
      throw failure(call, e);
    }
  }

  private MpiException failure(String call, MpiException error) {
    return file.reporter.raise(call, file.named(error));
  }

  private LongSupplier ifOpen(LongSupplier body) {
    return () -> {
      file.requireOpen();
      return body.getAsLong();
    };
  }

  private static LongSupplier done(Runnable body) {
    return () -> {
      body.run();
      return 0;
    };
  }
}
