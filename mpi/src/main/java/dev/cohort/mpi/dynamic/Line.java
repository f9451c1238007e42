package dev.cohort.mpi.dynamic;

import java.io.IOException;

/** How the roots of two groups talk, until their ranks can. */
public interface Line extends AutoCloseable {
  /** Tells the other root something, and returns what that has told this one. */
  String swap(String mine) throws IOException;

  /** Returns whether this group's ranks are those that listen. One of the two groups' are. */
  boolean listens();

  @Override
  default void close() {}

  /** Finds the other root, which may take any time. */
  interface Opener {
    Line open() throws IOException, InterruptedException;
  }
}
