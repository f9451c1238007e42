package dev.cohort.mpi.collective;

/**
 * What a collective call is a part of. Calls with different purposes never match, so that none
 * takes another's bookkeeping for data.
 */
public enum Purpose {
  DATA(""),
  OBJECTS("objects"),
  INFERRED_COUNTS("inferred counts"),
  CREATION("to make a communicator, window or file");

  final String text;

  Purpose(String text) {
    this.text = text;
  }
}
