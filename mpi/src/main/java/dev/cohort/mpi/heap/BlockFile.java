package dev.cohort.mpi.heap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.cohort.mpi.os.FileMapper;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One mapping of a block's file.
 *
 * <pre>
 * | holders | header's length | a bit for each rank that may attach | the data, from a page on |
 * 0         4                 8
 * </pre>
 *
 * <p>The last holder cuts the file back to its header, which returns the memory even where it is
 * still mapped. The header stays, so that a rank that comes too late can read that it has.
 */
final class BlockFile {
  static final int PAGE = 4096;

  /** Half of what Linux allows a process by default. A JVM that runs out of mappings dies. */
  static final int MOST_MAPPINGS = 32_000;

  private static final AtomicInteger MAPPINGS = new AtomicInteger();
  private static final VarHandle HOLDERS = JAVA_INT.varHandle();
  private static final int HEADER_BYTES = 4;
  private static final int MEMBERS = 8;
  private static final byte[] ZEROS = new byte[64 << 10];

  final MemorySegment data;

  private final Path path;
  private final Arena arena;
  private final MemorySegment header;

  private BlockFile(Path path, Arena arena, MemorySegment whole) {
    this.path = path;
    this.arena = arena;
    header = whole.asSlice(0, whole.get(JAVA_INT, HEADER_BYTES));
    data = whole.asSlice(header.byteSize());
  }

  /** Makes a file of zeros, with the caller as its one holder. */
  static BlockFile create(Path path, long bytes, BitSet members) throws IOException {
    byte[] bits = members.toByteArray();
    int headerBytes = Math.ceilDiv(MEMBERS + bits.length, PAGE) * PAGE;
    var header = ByteBuffer.allocate(headerBytes).order(ByteOrder.nativeOrder());
    try {
      // Writing claims the space. Touching a page that has none would kill the process.
      try (var out = new FileOutputStream(path.toFile())) {
        out.write(header.putInt(1).putInt(headerBytes).put(bits).array());
        for (long left = bytes; left > 0; left -= ZEROS.length) {
          out.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
        }
      }
      return map(path);
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  /** Maps a file without holding it, so its data lasts only as long as some rank does hold it. */
  static BlockFile map(Path path) throws IOException {
    if (MAPPINGS.incrementAndGet() > MOST_MAPPINGS) {
      MAPPINGS.decrementAndGet();
      throw new IOException("a process may have " + MOST_MAPPINGS + " blocks at a time");
    }
    Arena arena = Arena.ofShared();
    try {
      return new BlockFile(path, arena, mapWhole(path, arena));
    } catch (IOException e) {
      MAPPINGS.decrementAndGet();
      throw e;
    }
  }

  private static MemorySegment mapWhole(Path path, Arena arena) throws IOException {
    MemorySegment whole = FileMapper.map(path, arena);
    if (whole.byteSize() < PAGE) {
      arena.close();
      throw new NoSuchFileException(path.toString());
    }
    return whole;
  }

  /** Returns the ranks that may attach the block. */
  BitSet members() {
    return BitSet.valueOf(header.asSlice(MEMBERS).toArray(JAVA_BYTE));
  }

  /** Becomes a holder, unless the last one has left. */
  boolean tryHold() {
    for (int holders; (holders = (int) HOLDERS.getVolatile(header, 0L)) > 0; ) {
      if (HOLDERS.compareAndSet(header, 0L, holders, holders + 1)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Unmaps the file, and removes it if the caller was the last holder.
   *
   * @param unused whether it is certain that no other rank is copying to or from it
   */
  void release(boolean unused) {
    boolean last = (int) HOLDERS.getAndAdd(header, 0L, -1) == 1;
    unmap();
    if (last) {
      try {
        if (unused) {
          try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(header.byteSize());
          }
        }
        Files.delete(path);
      } catch (IOException ignored) {
        // Windows refuses while another rank has it mapped. It then goes with the job's folder.
      }
    }
  }

  void unmap() {
    arena.close();
    MAPPINGS.decrementAndGet();
  }
}
