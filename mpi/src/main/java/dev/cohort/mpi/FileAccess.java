package dev.cohort.mpi;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The four ways to move a file's data, at some position and in some mode. An {@link MpiFile} itself
 * blocks, and uses the rank's own file pointer. The views change one or the other, and combine:
 *
 * {@snippet :
 * Request written = file.async().at(offset).writeAll(Buf.of(values));
 * }
 *
 * <p>A pointer moves on by the whole buffer as the call starts, even if the file ends first.
 *
 * @param <R> what a call returns
 */
public sealed class FileAccess<R extends @Nullable Object> permits MpiFile {
  /** Where an access begins. */
  enum Pointer {
    NONE,
    INDIVIDUAL,
    SHARED
  }

  final OpenFile file;
  private final Function<FileTransfer, R> mode;
  private final Pointer pointer;
  private final long offset;

  FileAccess(OpenFile file, Function<FileTransfer, R> mode, Pointer pointer, long offset) {
    this.file = file;
    this.mode = mode;
    this.pointer = pointer;
    this.offset = offset;
  }

  /** Returns a view whose calls begin at an element of the file's view, and move no pointer. */
  public final FileAccess<R> at(long offset) {
    return new FileAccess<>(file, mode, Pointer.NONE, offset);
  }

  /**
   * Returns a view whose calls use the pointer that all ranks share. Its collective calls take the
   * ranks in order. All ranks must have the same view of the file.
   */
  public final FileAccess<R> shared() {
    return new FileAccess<>(file, mode, Pointer.SHARED, 0);
  }

  /** Returns a view whose calls go on in the background. They cannot be cancelled. */
  public final FileAccess<Request> async() {
    return new FileAccess<>(file, FileTransfer::start, pointer, offset);
  }

  /**
   * Returns a view whose calls go on in the background until {@link MpiFile#end}, one at a time:
   * the standard's split collectives.
   */
  public final FileAccess<@Nullable Void> begin() {
    return new FileAccess<@Nullable Void>(file, FileTransfer::begin, pointer, offset);
  }

  /** Fills a buffer, or less of it if the file ends first: {@code MPI_File_read}. */
  public final R read(Buf<?> into) {
    return run("read", into, false, false);
  }

  /** Writes a buffer: {@code MPI_File_write}. */
  public final R write(Buf<?> data) {
    return run("write", data, true, false);
  }

  /** Reads, together with all other ranks: {@code MPI_File_read_all}. */
  public final R readAll(Buf<?> into) {
    return run("readAll", into, false, true);
  }

  /** Writes, together with all other ranks: {@code MPI_File_write_all}. */
  public final R writeAll(Buf<?> data) {
    return run("writeAll", data, true, true);
  }

  private R run(String call, Buf<?> buffer, boolean writes, boolean collective) {
    return mode.apply(new FileTransfer(file, call, buffer, writes, collective, pointer, offset));
  }
}
