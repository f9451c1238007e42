package dev.cohort.contractor.wire;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.Message;
import dev.cohort.contractor.NodeStatus;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.program.Wish;
import dev.cohort.contractor.queue.Needs;
import dev.cohort.launcher.remote.Depot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of an executive, or of a coordinator. An executive's requests may be repeated after
 * a lost connection, and then have no further effect.
 *
 * @param <R> the type of the answer
 */
@SuppressWarnings("ArrayRecordComponent") // They are only carried, and never compared.
public sealed interface Request<R> {
  /** The most bytes of an input, a result or a message. */
  int MOST_BYTES = 16 << 20;

  /** Refuses too many bytes. */
  static byte[] checked(byte[] bytes, String what) {
    if (bytes.length > MOST_BYTES) {
      throw new ContractorException(what + " may have at most " + (MOST_BYTES >> 20) + " MiB");
    }
    return bytes;
  }

  /** Tells, and does not ask, where the user's ssh agent is in this login. */
  record Agent(String socket) {}

  /**
   * Queues a job under an id that the client has chosen.
   *
   * @param ownEnvironment the client's, which the job has if it runs on the client's machine
   */
  record Submit(String id, Wish wish, byte[] input, Map<String, String> ownEnvironment)
      implements Request<Boolean> {}

  /** Gets a job's record: now, or once the job has ended. */
  record Find(String id, boolean awaitsEnd) implements Request<JobRecord> {}

  /** Gets the records of all jobs that had not ended by some time. */
  record ListJobs(Instant since) implements Request<Jobs> {}

  /** Answers {@link ListJobs}. */
  record Jobs(List<JobRecord> all) {}

  /** Ends a job, and gets its record after a short wait for that. */
  record Cancel(String id) implements Request<JobRecord> {}

  /** Removes all that is kept of those of some jobs that have ended. */
  record Forget(List<String> ids) implements Request<Boolean> {}

  /** Gets a job's output from some offsets on, and may wait a while for there to be any. */
  record Read(String id, long out, long err, boolean waits) implements Request<Output> {}

  /** Answers {@link Read}, and says whether the job had ended before. */
  record Output(byte[] out, byte[] err, boolean ended) {}

  /** Gets a job's result. */
  record Fetch(String id) implements Request<byte[]> {}

  /** Gets the state of some nodes, or of this one and those that its jobs have named. */
  record Survey(List<String> nodes, String ssh) implements Request<Nodes> {}

  /** Answers {@link Survey}. */
  record Nodes(List<NodeStatus> all) {}

  /** Gets the state of this node. */
  record Status() implements Request<NodeStatus> {}

  /** Lets the queue go on, and may declare the processors. */
  record Start(int processors) implements Request<NodeStatus> {
    /** The declaration stays as it is. */
    public static final int UNCHANGED = -2;

    /** Every core. */
    public static final int ALL = -1;
  }

  /** Ends the running jobs and the executive, and gets those jobs' records. */
  record Stop() implements Request<Jobs> {}

  /**
   * Adds a message to a pool's queue or, with no message, takes one. If there is none, it waits a
   * while, and answers with none all the same: a caller that has gone meanwhile then loses nothing.
   *
   * @param node the node that has the pool, or nothing if the one that is asked should know
   * @param caller who asks, and never twice at once
   * @param number a count of the caller's requests, by which a repeated one is known
   */
  record Post(
      String pool,
      String node,
      String ssh,
      String queue,
      long caller,
      long number,
      @Nullable Message message,
      long waitMillis)
      implements Request<Delivery> {}

  /** Answers {@link Post}. */
  record Delivery(@Nullable Message message) {}

  /** Gets the identity of the store. */
  record Identify() implements Request<String> {}

  /** Asks why this node could never hold a job, and gets nothing if it could. */
  record Misfit(Needs needs) implements Request<String> {}

  /** Gets the header of a contractor that is installed on this node. */
  record Describe(String contractor) implements Request<Header> {}

  /** Asks whether part of a program must be sent. */
  record Lacks(Depot.Item item) implements Request<Boolean> {}

  /** Brings the next bytes of an item, or with none, says that they have all come. */
  record Stage(String transfer, Depot.Item item, byte[] bytes) implements Request<Boolean> {}

  /** Calls a coordinator's service. */
  record Service(String name, byte[] argument) implements Request<byte[]> {}
}
