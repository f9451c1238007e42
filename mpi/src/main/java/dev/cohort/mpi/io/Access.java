package dev.cohort.mpi.io;

import dev.cohort.mpi.data.Span;

/** A read or a write of data that is in the file's representation, from a position of a view on. */
public record Access(View view, long position, Span data, boolean writes) {
  /** Returns the position just past the data. */
  long end() {
    return position + data.bytes();
  }
}
