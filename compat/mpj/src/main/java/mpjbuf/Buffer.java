package mpjbuf;

import java.util.Arrays;

/** Packed data, for {@link mpi.Comm#Pack} and for messages of {@code MPI.PACKED}. */
public class Buffer {
  /** What the original adds to each packed item. Programs may count it in. */
  public static final int SECTION_OVERHEAD = 8;

  /** What the original rounds each packed item up to. */
  public static final int ALIGNMENT_UNIT = 8;

  private final RawBuffer memory;
  private final int offset;
  private byte[] bytes;
  private int size;

  /** Makes an empty buffer. */
  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  /** Makes an empty buffer. The offset is room for a header, which Cohort does not use. */
  public Buffer(RawBuffer memory, int offset, int capacity) {
    this.memory = memory;
    this.offset = offset;
    bytes = new byte[capacity];
  }

  /** Returns the packed bytes, in an array of at least some length. This is Cohort's addition. */
  public byte[] bytes(int length) {
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
    }
    return bytes;
  }

  /** Returns the constructor's argument. */
  public RawBuffer getStaticBuffer() {
    return memory;
  }

  /** Returns the constructor's argument. */
  public int offset() {
    return offset;
  }

  /** Returns how many bytes fit before the buffer must grow. */
  public int getCapacity() {
    return bytes.length;
  }

  /** Returns how many bytes were packed or received. */
  public int getSize() {
    return size;
  }

  /** Sets how many bytes a send takes. */
  public void setSize(int size) {
    this.size = size;
  }

  /** Does nothing: packed data can be read at once. */
  public void commit() throws BufferException {}

  /** Empties the buffer. */
  public void clear() throws BufferException {
    size = 0;
  }

  /** Leaves the memory to the garbage collector. */
  public void free() {
    memory.free();
  }
}
