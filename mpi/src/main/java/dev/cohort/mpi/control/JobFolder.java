package dev.cohort.mpi.control;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The private folder of a job on one host, which holds its socket and its shared memory.
 *
 * <p>The processes that made it keep a lock on a file inside. The system drops a lock when its
 * process dies, so a later job can tell an abandoned folder from a live one, even across
 * containers, where process ids mislead.
 */
public final class JobFolder implements AutoCloseable {
  private static final String PREFIX = "cohort-job-";
  private static final String MEMORY = "/dev/shm";
  private static final String LOCK = "lock";
  private static final int REMOVAL_ATTEMPTS = 3;

  /** Closing any channel to a file drops this process's lock on it, so these are not probed. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;
  private @Nullable Thread removalAtExit;

  private JobFolder(Path path, boolean isNew) throws IOException {
    this.path = path;
    HELD.add(path);
    // The file gets its name only once it is locked, so no sweep takes this job for dead.
    Path file = path.resolve(isNew ? "new" : LOCK);
    lock = FileChannel.open(file, CREATE, READ, WRITE);
    lock.tryLock(0, Long.MAX_VALUE, true);
    if (isNew) {
      Files.move(file, path.resolve(LOCK));
    }
  }

  /** Returns a name that no other job has. */
  public static String newJobName() {
    return ownPrefix() + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
  }

  /** Returns the place for the folder of a job that {@link #newJobName} named. */
  public static Path pathFor(String job) {
    return pathFor(job, System.getenv());
  }

  /** Returns the place that an environment chooses for it. */
  public static Path pathFor(String job, Map<String, String> environment) {
    String chosen = environment.getOrDefault("COHORT_TMPDIR", "");
    if (chosen.isEmpty()) {
      chosen = Files.isWritable(Path.of(MEMORY)) ? MEMORY : System.getProperty("java.io.tmpdir");
    }
    return Path.of(chosen, job).toAbsolutePath();
  }

  /** Makes a job's folder, and removes abandoned ones. */
  public static JobFolder create(Path path) {
    try {
      makePrivate(path);
    } catch (IOException e) {
      throw cannotCreate(path, e);
    }
    return claim(path);
  }

  /**
   * Makes a folder together with other processes. Each puts a file into it before they meet, and
   * calls {@link #leave} in the end.
   */
  static JobFolder share(Path path, String file, String text, Runnable meet) {
    try {
      JobFolder own = null;
      try {
        makePrivate(path);
        own = claim(path);
      } catch (FileAlreadyExistsException ignored) {
        // Another was first.
      }
      Path ours = Files.writeString(path.resolve(file), text, CREATE_NEW);
      if (!Files.getOwner(path, NOFOLLOW_LINKS).equals(Files.getOwner(ours))) {
        throw new IOException("it belongs to another user");
      }
      meet.run();
      return own != null ? own : new JobFolder(path, false);
    } catch (IOException e) {
      throw cannotCreate(path, e);
    }
  }

  /** Returns the path of the launcher's socket in a job's folder. */
  public static Path socketIn(Path folder) {
    return folder.resolve("pmi");
  }

  /** Returns the path of the file that holds {@link Control#parent} in a spawned job's folder. */
  public static Path parentIn(Path folder) {
    return folder.resolve("parent");
  }

  /** Returns the path of the file in which the launcher describes the job. */
  public static Path aboutIn(Path folder) {
    return folder.resolve("about");
  }

  /** Returns the folders of this user's running jobs. */
  public static List<Path> live() {
    List<Path> live = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(pathFor(PREFIX).getParent())) {
      for (Path folder : folders) {
        if (isJobFolder(folder) && isOwn(folder) && !isAbandoned(folder, folder)) {
          live.add(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException ignored) {
      // No job can have been started there.
    }
    return live;
  }

  /** A user with no name, as in some containers, can only go by what it may read. */
  private static boolean isOwn(Path folder) {
    String user = System.getProperty("user.name");
    try {
      String owner = Files.getOwner(folder, NOFOLLOW_LINKS).getName();
      return user.equals("?") || owner.equals(user) || owner.endsWith("\\" + user);
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns where the folder is. */
  public Path path() {
    return path;
  }

  /** Removes the folders beside this one whose jobs have died. */
  public void sweep() {
    sweepBeside(path);
  }

  /** Has the folder removed if the JVM exits before it is closed. */
  public JobFolder removedAtExit() {
    removalAtExit = new Thread(() -> remove(path), "cohort-cleanup");
    try {
      Runtime.getRuntime().addShutdownHook(removalAtExit);
    } catch (IllegalStateException e) {
      close();
      throw cannotCreate(path, e);
    }
    return this;
  }

  /** Gives up a share of the folder, and removes it if that was the last. */
  void leave() {
    try {
      lock.close();
      if (isUnlocked(path)) {
        remove(path);
      }
    } catch (IOException ignored) {
      // Another has removed it.
    }
  }

  /** Removes the folder. */
  @Override
  public void close() {
    remove(path);
    HELD.remove(path);
    try {
      lock.close();
      if (removalAtExit != null) {
        Runtime.getRuntime().removeShutdownHook(removalAtExit);
      }
    } catch (IOException | IllegalStateException ignored) {
      // The JVM's exit, which may be under way, releases both.
    }
  }

  /** Removes the folders that this process holds, and the abandoned ones beside them. */
  static void removeOwnAndAbandoned() {
    for (Path own : HELD) {
      sweepBeside(own);
      remove(own);
    }
  }

  /** Removes a job's folder, while other ranks may be removing it too, or adding to it. */
  static void remove(Path folder) {
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && isJobFolder(folder); attempt++) {
      try {
        removeTree(folder);
      } catch (IOException | DirectoryIteratorException ignored) {
        // What is left keeps its lock file, so a later job sweeps it.
      }
    }
  }

  private static void removeTree(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          if (!entry.endsWith(LOCK) || Files.isDirectory(entry, NOFOLLOW_LINKS)) {
            removeTree(entry);
          }
        }
      }
      Files.deleteIfExists(path.resolve(LOCK));
    }
    Files.deleteIfExists(path);
  }

  private static String ownPrefix() {
    return PREFIX + ProcessHandle.current().pid() + "-";
  }

  /** Makes a folder that only its owner can open. */
  public static void makePrivate(Path path) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(path);
    }
  }

  private static JobFolder claim(Path path) {
    try {
      JobFolder folder = new JobFolder(path, true);
      folder.sweep();
      return folder;
    } catch (IOException e) {
      remove(path);
      throw cannotCreate(path, e);
    }
  }

  private static void sweepBeside(Path own) {
    try (DirectoryStream<Path> others = Files.newDirectoryStream(own.getParent())) {
      for (Path other : others) {
        if (isJobFolder(other) && isAbandoned(other, own)) {
          remove(other);
        }
      }
    } catch (IOException | DirectoryIteratorException ignored) {
      // A parent that we may write but not list still serves this job.
    }
  }

  private static boolean isJobFolder(Path path) {
    return String.valueOf(path.getFileName()).startsWith(PREFIX)
        && Files.isDirectory(path, NOFOLLOW_LINKS);
  }

  private static boolean isAbandoned(Path other, Path own) {
    try {
      // The prefix covers the copies of this class in other class loaders.
      if (HELD.contains(other)
          || String.valueOf(other.getFileName()).startsWith(ownPrefix())
          || !Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return false;
      }
      return isUnlocked(other);
    } catch (IOException e) {
      return false;
    }
  }

  private static synchronized boolean isUnlocked(Path folder) throws IOException {
    try (FileChannel probe = FileChannel.open(folder.resolve(LOCK), WRITE)) {
      return probe.tryLock() != null;
    }
  }

  private static MpiException cannotCreate(Path path, Exception cause) {
    return new MpiException(
        ErrorClass.OTHER,
        "cannot make the job's folder "
            + path
            + " ("
            + cause
            + "): set COHORT_TMPDIR to a folder that you can write in",
        cause);
  }
}
