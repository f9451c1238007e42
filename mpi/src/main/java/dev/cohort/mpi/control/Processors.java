package dev.cohort.mpi.control;

import dev.cohort.mpi.os.Libc;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** Sets of processors, in the form in which Linux lists them: {@code 0-3,8}. */
public final class Processors {
  private static final String ALLOWED = "Cpus_allowed_list:";

  private Processors() {}

  /** Returns the list of those that this process may use, which is empty outside Linux. */
  public static String allowed() {
    try {
      for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
        if (line.startsWith(ALLOWED)) {
          return line.substring(ALLOWED.length()).strip();
        }
      }
      return "";
    } catch (IOException notLinux) {
      return "";
    }
  }

  /** Reads a list. */
  public static BitSet parse(String list) {
    BitSet processors = new BitSet();
    for (String range : list.strip().split(",", -1)) {
      if (!range.isEmpty()) {
        String[] ends = range.split("-", -1);
        processors.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
      }
    }
    return processors;
  }

  /** Binds every thread of this process, looking again for those that were started meanwhile. */
  static void bindTo(String list) throws IOException {
    BitSet processors = parse(list);
    Set<Path> bound = new HashSet<>();
    for (int before = -1; before < bound.size(); ) {
      before = bound.size();
      try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
        for (Path thread : threads) {
          if (bound.add(thread)) {
            Libc.setAffinity(Integer.parseInt(String.valueOf(thread.getFileName())), processors);
          }
        }
      }
    }
  }
}
