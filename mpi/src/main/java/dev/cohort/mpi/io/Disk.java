package dev.cohort.mpi.io;

import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * A file as one rank has it open. Nothing is mapped, so a full disk is an exception.
 *
 * <p>NFS needs two precautions. Its client sends a whole cached page for a write to part of it,
 * over what other hosts have written there, unless the write is synchronous. And it looks for other
 * hosts' changes only when the file is opened.
 */
public final class Disk {
  /** A multiple of any host's page size. */
  static final int PAGE = 64 << 10;

  /** No file system leaves a smaller hole. */
  private static final int SECTOR = 512;

  private final Path path;
  private final Channel channel;

  /** For writes to part of a page: a synchronous channel on NFS, and otherwise the usual one. */
  private final Channel partial;

  private final boolean nfs;
  private final boolean regular;
  private final boolean readable;
  private volatile boolean dirty;

  Disk(Path path, Set<StandardOpenOption> options, boolean nfs) throws IOException {
    this.path = path;
    this.nfs = nfs;
    readable = options.contains(READ);
    channel = Channel.open(path, options);
    regular = Files.isRegularFile(path);
    try {
      partial = nfs && options.contains(WRITE) ? Channel.open(path, Set.of(WRITE, DSYNC)) : channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Opens a file. */
  public static Disk open(Path path, Set<StandardOpenOption> options) {
    requireNoFolder(path);
    try {
      return new Disk(path, options, isOnNfs(path));
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  /** Returns whether a file is on NFS, or would be if it were made. */
  public static boolean isOnNfs(Path path) {
    try {
      Path existing = Files.exists(path) ? path : path.resolveSibling(".");
      return Files.getFileStore(existing).type().startsWith("nfs");
    } catch (IOException noFolderOrNoMountTable) {
      return false;
    }
  }

  /** Returns a number that all names of a file share, on any host, even before it is created. */
  public static long identity(Path path) {
    Path file = path.toAbsolutePath();
    Path folder = file.getParent();
    try {
      return Files.exists(file) || folder == null
          ? identityOfExisting(file)
          : 31 * identityOfExisting(folder) + file.getFileName().toString().hashCode();
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  private static long identityOfExisting(Path path) throws IOException {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix")
        ? (Long) Files.getAttribute(path, "unix:ino")
        : path.toRealPath().toString().hashCode();
  }

  /** Deletes a file. */
  public static void delete(Path path) {
    requireNoFolder(path);
    try {
      Files.delete(path);
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  private static void requireNoFolder(Path path) {
    if (Files.isDirectory(path)) throw new MpiException(ErrorClass.BAD_FILE, "it is a folder");
  }

  /** Fills a buffer, unless the file ends first, and returns how many bytes it has read. */
  int read(ByteBuffer into, long offset) {
    try {
      return channel.read(into, offset);
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  void write(ByteBuffer from, long offset) {
    try {
      if (nfs) {
        int head = (int) Math.min(from.remaining(), -offset & (PAGE - 1));
        int pages = (from.remaining() - head) & -PAGE;
        partial.write(take(from, head), offset);
        channel.write(take(from, pages), offset + head);
        offset += head + pages;
      }
      partial.write(from, offset);
    } catch (IOException e) {
      throw Failures.of(e);
    } finally {
      if (!dirty) dirty = true;
    }
  }

  private static ByteBuffer take(ByteBuffer from, int bytes) {
    ByteBuffer taken = from.slice(from.position(), bytes);
    from.position(from.position() + bytes);
    return taken;
  }

  /** Returns the file's length. */
  public long size() {
    refresh();
    try {
      return channel.file().size();
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  /** Cuts the file, or extends it with a hole. */
  public void resize(long bytes) {
    if (bytes > size()) {
      write(ByteBuffer.allocate(1), bytes - 1);
      return;
    }
    try {
      channel.file().truncate(bytes);
      dirty = true;
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  /** Claims space for the first bytes, by writing zeros wherever there are zeros or nothing. */
  public void preallocate(long bytes) {
    long size = size();
    ByteBuffer zeros = ByteBuffer.allocateDirect(4 * PAGE);
    if (size > 0) fillHoles(Math.min(size, bytes), zeros);
    for (long at = size; at < bytes; at += zeros.capacity()) {
      write(zeros.slice(0, (int) Math.min(zeros.capacity(), bytes - at)), at);
    }
  }

  private void fillHoles(long end, ByteBuffer zeros) {
    ByteBuffer old = ByteBuffer.allocateDirect(zeros.capacity());
    try (Channel reader = Channel.open(path, Set.of(READ))) {
      for (long at = 0; at < end; at += old.capacity()) {
        int length = reader.read(old.clear().limit((int) Math.min(old.capacity(), end - at)), at);
        for (int from = 0; from < length; ) {
          int data = old.slice(from, length - from).mismatch(zeros.slice(0, length - from));
          int hole = data < 0 ? length - from : data & -SECTOR;
          write(zeros.slice(0, hole), at + from);
          from += hole + SECTOR;
        }
      }
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  /** Takes this rank's writes to the storage device. */
  public void sync() {
    if (!dirty || !regular) return;
    dirty = false;
    try {
      channel.file().force(false);
    } catch (IOException e) {
      dirty = true;
      throw Failures.of(e);
    }
  }

  /** Lets other hosts see this rank's writes, once they {@link #refresh}. */
  public void publish() {
    if (nfs) sync();
  }

  /** Drops what this host has cached, if another has changed the file. */
  public void refresh() {
    if (!nfs) return;
    try {
      Channel.open(path, Set.of(readable ? READ : WRITE)).close();
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }

  /** Closes the file, if it is open. */
  public void close() {
    try (channel) {
      partial.close();
    } catch (IOException e) {
      throw Failures.of(e);
    }
  }
}
