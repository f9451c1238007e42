package dev.cohort.contractor.queue;

import java.time.Instant;
import java.util.List;

/** What a node asks of the world. No call waits, or calls the node back. */
public interface Surroundings {
  /** Returns this machine's name. */
  String name();

  /** Tells whether a name is known to mean this machine. */
  boolean isHere(String node);

  /** Tells whether a contractor is installed here. */
  boolean hasInstalled(String contractor);

  /** Returns the time. */
  Instant now();

  /** Returns a number that has never been returned. */
  long newToken();

  /** Connects to a node, unless that is done, and does so again while this one wants it. */
  void dial(Peer peer);

  /** Starts a job, whose end is to be told to the node. */
  void start(Entry entry, List<Integer> processors);

  /** Ends a job that was started. */
  void kill(String id);

  /** Hears of an entry that has been stored. */
  void changed(Entry entry);
}
