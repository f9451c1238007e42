package dev.cohort.mpi.collective;

/**
 * What a collective call is a part of. Calls with different purposes never match, so that none
 * takes another's bookkeeping for data.
 */
public enum Purpose {
  DATA(""),
  OBJECTS("objects"),
  INFERRED_COUNTS("inferred counts"),
  CREATION("to make a communicator, window or file"),
  REDUCE_OBJECTS("for reduceObjects"),
  ALL_REDUCE_OBJECTS("for allReduceObjects"),
  SCAN_OBJECTS("for scanObjects");

  final String text;

  Purpose(String text) {
    this.text = text;
  }
}
