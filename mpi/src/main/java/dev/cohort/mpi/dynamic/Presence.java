package dev.cohort.mpi.dynamic;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A locked file that shows other processes that its owner is still there. The system drops the lock
 * when a process dies, and process ids play no part. Watching goes on after the file is deleted.
 */
final class Presence implements Closeable {
  /** Closing any channel to a file drops this process's lock on it, so these are never opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final @Nullable FileChannel channel;
  private final boolean own;

  private Presence(Path path, @Nullable FileChannel channel, boolean own) {
    this.path = path;
    this.channel = channel;
    this.own = own;
  }

  /** Makes and locks a new file. */
  static Presence show(Path path) throws IOException {
    FileChannel channel = FileChannel.open(path, CREATE_NEW, WRITE);
    var presence = new Presence(path, channel, true);
    HELD.add(path);
    try {
      channel.tryLock();
    } catch (IOException e) {
      presence.close();
      throw e;
    }
    return presence;
  }

  /** Opens another's file. */
  static Presence watch(Path path) throws IOException {
    return new Presence(path, HELD.contains(path) ? null : FileChannel.open(path, READ), false);
  }

  /** Returns whether the owner of a file that is watched has closed it or died. */
  boolean isGone() {
    if (channel == null) {
      return !HELD.contains(path);
    }
    try (FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
      return lock != null;
    } catch (IOException | OverlappingFileLockException e) {
      // Another rank of this JVM is looking, or the system is short of locks. The next look tells.
      return false;
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Its descriptor and its lock are released all the same.
    }
    if (own) {
      HELD.remove(path);
    }
  }
}
