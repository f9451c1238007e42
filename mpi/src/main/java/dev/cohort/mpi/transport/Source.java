package dev.cohort.mpi.transport;

import java.lang.foreign.MemorySegment;

/** The frames of one sender, for a receiver that knows which frame should come next. */
public interface Source {
  /** What {@link #peek} returns when no frame has come. */
  int NOTHING = -1;

  /** What {@link #peek} returns when the next frame is for {@link Transport#poll} to deliver. */
  int OTHER = -2;

  /**
   * Returns the next frame's payload size, if it has this kind, a and b, and its c is that size.
   */
  int peek(int kind, int a, long b);

  /** Returns the memory that holds the payload that {@link #peek} has found. */
  MemorySegment segment();

  /** Returns where that payload is. */
  long payload();

  /**
   * Returns that payload as the low bytes of a word, if it has at most 8. The rest is arbitrary.
   */
  long word();

  /** Hints that so many short frames may be wanted after that one. */
  void fetchAhead(int frames);

  /** Hints that the next frame will soon be looked at. */
  default void fetchNext() {}

  /** Drops that frame. */
  void skip(int bytes);
}
