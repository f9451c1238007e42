package dev.cohort.mpi.heap;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Refuses a block that would leave too little for the rest of the job. The folder's size is often
 * that of all memory, so the kernel would kill a process before a write failed.
 */
final class Room {
  /** For the lanes of ranks that have not yet talked. */
  private static final long KEPT_IN_FOLDER = 8 << 20;

  private static final long TINY = 1024;

  private static final long KEPT_IN_MEMORY = 128 << 20;

  /** Asking about memory is slow, so it is done once for so many bytes. */
  private static final long BYTES_PER_LOOK = 8 << 20;

  private static final Path MEMINFO = Path.of("/proc/meminfo");

  private final File folder;
  private final AtomicLong sinceLook = new AtomicLong();

  Room(Path folder) {
    this.folder = folder.toFile();
  }

  void require(long bytes) throws IOException {
    long kept = Math.min(KEPT_IN_FOLDER, folder.getTotalSpace() / 4);
    // A file that is opened to save the job's data needs a tiny window, even when the heap is full.
    long room = folder.getUsableSpace() - (bytes <= TINY ? kept / 2 : kept);
    require(
        bytes,
        room,
        "in "
            + folder.getParent()
            + ", beside "
            + kept
            + " kept for messages; COHORT_TMPDIR can name a larger folder");
    if (sinceLook.addAndGet(bytes) >= BYTES_PER_LOOK) {
      require(bytes, Math.min(availableMemory() - KEPT_IN_MEMORY, restOfShare()), "in memory");
      sinceLook.set(0);
    }
  }

  private static void require(long bytes, long room, String where) throws IOException {
    if (bytes > room) {
      throw new IOException("there is room for " + Math.max(room, 0) + " " + where);
    }
  }

  /** The JVM allows for a container's limit, which the system's own figures do not. */
  private long restOfShare() {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long rest = system.getTotalMemorySize() / 2;
    for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      rest -= file.getName().startsWith(Heap.PREFIX) ? file.length() : 0;
    }
    return rest;
  }

  private static long availableMemory() throws IOException {
    if (Files.isReadable(MEMINFO)) {
      for (String line : Files.readAllLines(MEMINFO)) {
        if (line.startsWith("MemAvailable:")) {
          return Long.parseLong(line.replaceAll("\\D", "")) << 10;
        }
      }
    }
    return Long.MAX_VALUE;
  }
}
