package mpjbuf;

/** Makes the argument of a {@link Buffer}'s constructor. There is no pool to manage. */
public final class BufferFactory {
  private BufferFactory() {}

  /** Returns room for so many bytes. */
  public static RawBuffer create(int size) {
    return () -> size;
  }

  /** Leaves the memory to the garbage collector. */
  public static void destroy(RawBuffer buffer) {
    buffer.free();
  }
}
