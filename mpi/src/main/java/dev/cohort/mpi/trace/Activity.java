package dev.cohort.mpi.trace;

/** The kinds of call, each of which has a colour in a timeline. */
public enum Activity {
  SEND,
  RECEIVE,
  /** Starting, testing or waiting for requests. */
  REQUESTS,
  COLLECTIVE,
  WINDOW,
  FILE
}
