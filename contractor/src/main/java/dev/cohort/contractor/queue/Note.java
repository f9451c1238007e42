package dev.cohort.contractor.queue;

import dev.cohort.contractor.JobRecord;

/**
 * What a node that has a job and one that might take it say to each other. Each note names the
 * entry that the taker would have.
 *
 * <pre>
 * Ask     ->  Unfit, or Grant, perhaps after Busy
 * Take    ->  Report, now and at each change; or Absent
 * Follow  ->  the same
 * </pre>
 *
 * <p>The giver stores a grant's token before it sends the job, and gives the job to nobody else
 * unless it hears Absent. The taker stores the job before it starts it, takes it only against that
 * token, and voids the token before it says Absent. So no delay, loss or crash runs a job twice.
 */
public sealed interface Note {
  /** Returns the taker's entry that it is about. */
  Key key();

  /** A note to the node that has the job. */
  sealed interface Answer extends Note {}

  /** Puts a ticket into the taker's queue, which lasts as long as the connection. */
  record Ask(Key key, long place, Needs needs) implements Note {}

  /** Takes a ticket back. */
  record Withdraw(Key key) implements Note {}

  /** Hands the job over. */
  record Take(Key key, long token, Entry entry) implements Note {}

  /** Asks, on a new connection, what has become of a job that was handed over. */
  record Follow(Key key, long token) implements Note {}

  /** Ends a job that was handed over. */
  record Cancel(Key key) implements Note {}

  /** The ticket waits. */
  record Busy(Key key) implements Answer {}

  /** The taker could never hold the job. */
  record Unfit(Key key, String why) implements Answer {}

  /** Processors are set aside for the job. */
  record Grant(Key key, long token) implements Answer {}

  /** The taker has the job. */
  record Report(Key key, JobRecord job) implements Answer {}

  /**
   * The taker has not got the job, and no longer can.
   *
   * @param forgotten a job with this place or an earlier one may have run there all the same
   */
  record Absent(Key key, long forgotten) implements Answer {}
}
