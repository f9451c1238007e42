package dev.cohort.omp.cluster.wire;

/**
 * A shared array or object, seen as numbered primitive variables that nodes can update together.
 */
public interface Cells {
  /** Returns the number by which all nodes know it. */
  long id();

  /** Returns what the program calls a cell, for a message. */
  String name(int cell);

  Elements type(int cell);

  /** Returns a cell's value on this node. */
  long bits(int cell);

  /** Sets a cell's value on this node. */
  void store(int cell, long bits);

  /** Notes that the other nodes know of this value, so that it is not sent as a change. */
  void remember(int cell, long bits);

  /** Returns whether other nodes take their copies of the cell from this one. */
  boolean isHome(int cell);
}
