package dev.cohort.mpi.os;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Maps a file on a thread that nobody interrupts. If an interrupt comes while a channel maps, the
 * call throws, and the mapping stays for good.
 */
public final class FileMapper extends Thread {
  private final Path path;
  private final Arena arena;
  private @Nullable MemorySegment mapped;
  private @Nullable Throwable failure;

  private FileMapper(Path path, Arena arena) {
    super(null, null, "cohort-map", 0, false);
    this.path = path;
    this.arena = arena;
    setDaemon(true);
  }

  /** Maps all of a file into a shared arena. An interrupt only stays set. */
  public static MemorySegment map(Path path, Arena arena) throws IOException {
    var mapper = new FileMapper(path, arena);
    mapper.start();
    boolean interrupted = false;
    while (mapper.isAlive()) {
      try {
        mapper.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (mapper.mapped == null) {
      throw mapper.failure instanceof IOException e ? e : new IOException(mapper.failure);
    }
    return mapper.mapped;
  }

  @Override
  public void run() {
    try (var channel = FileChannel.open(path, READ, WRITE)) {
      mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
  }
}
