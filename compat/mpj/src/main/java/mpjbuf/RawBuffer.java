package mpjbuf;

/** Stands for the memory of a {@link Buffer}, which has its own and grows as needed. */
public interface RawBuffer {
  /** Returns the size that was asked for. */
  int getCapacity();

  /** Leaves the memory to the garbage collector. */
  default void free() {}
}
