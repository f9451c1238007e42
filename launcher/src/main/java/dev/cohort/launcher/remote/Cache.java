package dev.cohort.launcher.remote;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.cohort.launcher.remote.Parcel.Kind;
import dev.cohort.launcher.remote.Parcel.Label;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The parcels that a host keeps, each in a folder named by its digest. A folder gets its name only
 * when it is whole and its files never change, so hosts that share the cache need no lock.
 */
final class Cache {
  private static final Duration KEPT = Duration.ofDays(14);

  private final Path root;
  private final Set<Path> used = new HashSet<>();
  private final Set<String> inPlace = new HashSet<>();

  /** Opens the cache that holds some files which are in use already. */
  Cache(Path root, List<Path> inUse) {
    this.root = root;
    used.addAll(inUse);
  }

  /** Tells whether a parcel must be sent. */
  boolean lacks(Label label) throws IOException {
    Path folder = root.resolve(label.digest());
    used.add(folder);
    if (folder.toFile().setLastModified(System.currentTimeMillis()) && isWhole(folder, label)) {
      return false;
    }
    // A working folder changes from run to run, and copies of a shared one would fill the cache.
    Path original = Path.of(label.path());
    if (label.kind() == Kind.PICK
        && Files.isDirectory(original)
        && new Parcel(original, Kind.PICK).label().digest().equals(label.digest())) {
      inPlace.add(label.path());
      return false;
    }
    return true;
  }

  /** Reads a parcel into the cache, unless another host is quicker. */
  void add(Label label, InputStream parcel) throws IOException {
    Path folder = root.resolve(label.digest());
    Path part = Files.createDirectory(scratch(UUID.randomUUID()));
    try {
      Parcel.unpack(parcel, label, part);
      try {
        Files.move(part, folder, ATOMIC_MOVE);
      } catch (IOException e) {
        if (!Files.isDirectory(folder)) {
          throw e;
        }
        mend(folder, part);
      }
    } finally {
      Folders.remove(part);
    }
  }

  /** Returns the class path entries that stand for a parcel on this host. */
  List<String> entriesFor(Label label) {
    Path folder = root.resolve(label.digest());
    return switch (label.kind()) {
      case FILE -> List.of(folder.resolve(label.path().replaceFirst(".*[/\\\\]", "")).toString());
      case FOLDER -> List.of(folder.toString());
      // What was not picked may be there on a shared file system.
      case PICK ->
          inPlace.contains(label.path())
              ? List.of(label.path())
              : List.of(folder.toString(), label.path());
    };
  }

  /** Marks what this job uses as used now, and removes what no job has used for a long time. */
  void tidy() {
    long now = System.currentTimeMillis();
    for (Path entry : used) {
      boolean _ = entry.toFile().setLastModified(now);
    }
    try (Stream<Path> entries = Files.list(root)) {
      for (Path entry : entries.toList()) {
        if (now - Files.getLastModifiedTime(entry).toMillis() > KEPT.toMillis()) {
          // It loses its name first, so that nobody finds half of it.
          Folders.remove(Files.move(entry, scratch(UUID.randomUUID()), ATOMIC_MOVE));
        }
      }
    } catch (IOException | UncheckedIOException ignored) {
      // Another host is tidying too.
    }
  }

  /** A purge of scratch space takes files and leaves their folders. */
  private static boolean isWhole(Path folder, Label label) {
    try {
      List<Path> files = Listing.all(folder);
      return files.size() == label.files()
          && files.stream().mapToLong(file -> file.toFile().length()).sum() == label.bytes();
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Replaces only the files that are lost or cut short, as a running job may have the rest open.
   */
  private static void mend(Path folder, Path whole) throws IOException {
    for (Path file : Listing.all(whole)) {
      Path kept = folder.resolve(whole.relativize(file));
      if (!Files.exists(kept) || Files.size(kept) != Files.size(file)) {
        Files.createDirectories(kept.resolveSibling(""));
        Files.move(file, kept, ATOMIC_MOVE);
      }
    }
  }

  /** Returns the place for something that is on its way in or out. */
  Path scratch(UUID name) {
    return root.resolve("part-" + name);
  }
}
