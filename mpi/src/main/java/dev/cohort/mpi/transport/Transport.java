package dev.cohort.mpi.transport;

import dev.cohort.mpi.MpiException;

/** One rank's end of a way to move frames. Only one thread at a time may use it. */
public interface Transport extends AutoCloseable {
  /** Finds the handler for a rank that has begun to send. */
  interface Acceptor {
    FrameHandler accept(Address sender, Source source);

    /**
     * Hears that a rank of another job has ended or is out of reach, after its last frame. The link
     * to it must not be used again.
     */
    default void onLost(Address rank, MpiException cause) {}
  }

  /** Opens the link to a rank. It is called once for each, on first use. */
  Link connect(Address receiver);

  /**
   * Delivers at most one frame from each sender, and returns whether there was any. A message that
   * nobody has asked for yet is best left where it is, since taking it out costs a copy.
   */
  boolean poll(Acceptor acceptor);

  /** Returns whether a rank is of this job, and can open the files in this one's job folder. */
  boolean sharesMemory(Address rank);

  /**
   * Returns the frames that this rank has put where no poll of their receiver is sure to find them
   * yet, less those that it has taken from there. Over a job's ranks, that is those in flight.
   */
  default long balance() {
    return 0;
  }

  /** Calls {@link Link#prepare} on the links that gain by it. */
  default void prepare() {}

  /** Moves the calling thread, if this rank is of a crowd that shares its processors unevenly. */
  default void spread() {}

  /** Hears that no thread will poll until the doorbell rings, or for a while. */
  default void rest() {}

  /** Returns this rank's doorbell. */
  Doorbell doorbell();

  @Override
  void close();
}
