package dev.cohort.launcher.remote;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the files of a folder that go to other hosts, in an order that is always the same. */
final class Listing {
  private static final int MOST_OTHER_ENTRIES = 5000;
  private static final long LARGEST_OTHER_FILE = 1 << 20;
  private static final long MOST_OTHER_BYTES = 16 << 20;

  private Listing() {}

  static List<Path> all(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (UncheckedIOException e) {
      throw new IOException("cannot list " + folder + ": " + e.getCause(), e);
    }
  }

  /**
   * Returns the classes and the small files, nearest first, of a folder that is on the class path
   * by default, and so may hold keys, or a year's results. Nothing hidden or private is taken.
   */
  static List<Path> pick(Path folder) {
    List<Path> picked = new ArrayList<>();
    Queue<Path> folders = new ArrayDeque<>(List.of(folder));
    int entriesLeft = MOST_OTHER_ENTRIES;
    long bytesLeft = MOST_OTHER_BYTES;
    while (!folders.isEmpty() && entriesLeft > 0) {
      for (Path entry : visibleIn(folders.remove())) {
        if (isClass(entry) && Files.isRegularFile(entry)) {
          picked.add(entry);
        } else if (entriesLeft-- > 0) {
          long bytes = entry.toFile().length();
          if (Files.isDirectory(entry)) {
            folders.add(entry);
          } else if (Files.isRegularFile(entry)
              && bytes <= Math.min(LARGEST_OTHER_FILE, bytesLeft)) {
            picked.add(entry);
            bytesLeft -= bytes;
          }
        }
      }
    }
    if (!isPrivateByUmask(picked, folder)) {
      picked.removeIf(file -> !isClass(file) && isPrivate(file, folder));
    }
    return picked;
  }

  private static boolean isClass(Path file) {
    return file.toString().endsWith(".class");
  }

  /** Nobody makes classes private on purpose. Where there are none, sources stand in for them. */
  private static boolean isPrivateByUmask(List<Path> files, Path folder) {
    String ending = files.stream().anyMatch(Listing::isClass) ? ".class" : ".java";
    List<Path> code = files.stream().filter(file -> file.toString().endsWith(ending)).toList();
    return !code.isEmpty() && code.stream().allMatch(file -> isPrivate(file, folder));
  }

  /** Tells whether only its owner can read a file, or a folder between it and the top one. */
  private static boolean isPrivate(Path file, Path top) {
    try {
      for (Path step = file; step != null && !step.equals(top); step = step.getParent()) {
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(step);
        if (!mode.contains(PosixFilePermission.GROUP_READ)
            && !mode.contains(PosixFilePermission.OTHERS_READ)) {
          return true;
        }
      }
      return false;
    } catch (UnsupportedOperationException noModes) {
      return false;
    } catch (IOException gone) {
      return true;
    }
  }

  private static List<Path> visibleIn(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(e -> !String.valueOf(e.getFileName()).startsWith("."))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException unreadable) {
      return List.of();
    }
  }
}
