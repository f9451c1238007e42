package dev.cohort.mpi.os;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;

/**
 * A sparse file that several ranks map. A position in it is {@link #origin} plus the offset: an
 * address, where the JVM allows that, so that the checks on each access fold away. Nothing may use
 * it during or after {@link #close}.
 */
public final class Mapping implements AutoCloseable {
  private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
  private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
  private static final byte[] ZEROS = new byte[16 * 1024];

  static {
    // The first segment on an array would otherwise void all compiled code that touches a mapping.
    var _ = MemorySegment.ofArray(ZEROS);
  }

  // Not a FileChannel, which an interrupt would close.
  private final RandomAccessFile file;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment mapped;

  /** Maps a file of some size, and creates it if this rank is the first to come. */
  public Mapping(Path path, long bytes) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    try {
      if (file.length() < bytes) {
        file.setLength(bytes);
      }
      mapped = FileMapper.map(path, arena).asSlice(0, bytes);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Returns the position of the first byte. */
  public long origin() {
    return AddressSpace.ALL != null ? mapped.address() : 0;
  }

  /** Returns the segment in which positions count. */
  public MemorySegment segment() {
    return AddressSpace.ALL != null ? AddressSpace.ALL : mapped;
  }

  /**
   * Fills a range with zeros and so claims its space. This must precede any access, since touching
   * a page for which the file system has no room kills the process.
   */
  public void reserve(long at, long bytes) throws IOException {
    file.seek(at - origin());
    for (long left = bytes; left > 0; left -= ZEROS.length) {
      file.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
    }
  }

  public long get(long at) {
    return segment().get(ValueLayout.JAVA_LONG_UNALIGNED, at);
  }

  public void set(long at, long value) {
    segment().set(ValueLayout.JAVA_LONG_UNALIGNED, at, value);
  }

  public long getAcquire(long at) {
    return (long) LONG.getAcquire(segment(), at);
  }

  public void setRelease(long at, long value) {
    LONG.setRelease(segment(), at, value);
  }

  public int getVolatile(long at) {
    return (int) INT.getVolatile(segment(), at);
  }

  public int getAndSet(long at, int value) {
    return (int) INT.getAndSet(segment(), at, value);
  }

  public int getAndAdd(long at, int value) {
    return (int) INT.getAndAdd(segment(), at, value);
  }

  @Override
  public void close() throws IOException {
    arena.close();
    file.close();
  }
}
