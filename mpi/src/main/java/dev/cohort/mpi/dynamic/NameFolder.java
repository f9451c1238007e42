package dev.cohort.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cohort.mpi.control.JobFolder;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's private folder of published names, which one process at a time may enter. The last name
 * takes the folder with it.
 */
final class NameFolder implements Closeable {
  private static final String LOCK = "lock";
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(1);

  final Path path;
  private final FileChannel lock;

  /** An interrupt would close the lock's channel, so the flag is put aside meanwhile. */
  private final boolean interrupted;

  private NameFolder(Path path, FileChannel lock, boolean interrupted) {
    this.path = path;
    this.lock = lock;
    this.interrupted = interrupted;
  }

  static NameFolder enter(UserPrincipal user) throws IOException {
    Path path = JobFolder.pathFor("cohort-names-" + URLEncoder.encode(user.getName(), UTF_8));
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    boolean interrupted = false;
    try {
      do {
        interrupted |= Thread.interrupted();
        FileChannel lock = tryLock(path, user);
        if (lock != null) {
          return new NameFolder(path, lock, interrupted);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      } while (System.nanoTime() - deadline < 0);
      throw new IOException("a process that is stopped holds " + path.resolve(LOCK));
    } catch (IOException e) {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      throw e;
    }
  }

  /** Returns null if another process is inside, or has just removed the folder. */
  private static @Nullable FileChannel tryLock(Path path, UserPrincipal user) throws IOException {
    try {
      JobFolder.makePrivate(path);
    } catch (FileAlreadyExistsException ignored) {
      // Whose it is comes next.
    }
    FileChannel lock = null;
    boolean entered = false;
    try {
      requirePrivate(path, user);
      lock = FileChannel.open(path.resolve(LOCK), CREATE, WRITE, NOFOLLOW_LINKS);
      if (lock.tryLock() != null && lock.size() == 0) {
        // Until it held our lock file, the folder may have been removed, and made by another user.
        requirePrivate(path, user);
        entered = true;
      }
    } catch (NoSuchFileException removed) {
      return null;
    } finally {
      if (lock != null && !entered) {
        lock.close();
      }
    }
    return entered ? lock : null;
  }

  private static void requirePrivate(Path path, UserPrincipal user) throws IOException {
    var posix = Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    if (!Files.getOwner(path, NOFOLLOW_LINKS).equals(user)
        || (posix != null
            && !PosixFilePermissions.toString(posix.readAttributes().permissions())
                .equals("rwx------"))) {
      throw new IOException(
          path + " is not a private folder of yours: remove it, or set COHORT_TMPDIR");
    }
  }

  @Override
  public void close() throws IOException {
    try (lock;
        Stream<Path> files = Files.list(path)) {
      if (files.count() == 1) {
        Files.delete(path.resolve(LOCK));
        // Those who have it open learn from its length that it is the lock no more.
        lock.write(ByteBuffer.allocate(1));
        var _ = path.toFile().delete();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
