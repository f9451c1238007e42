package dev.cohort.contractor;

import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Session;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Submits and follows jobs, through this machine's executive, which it starts if need be. Closing
 * it does nothing to them. Any thread may use it. Its methods throw {@link ContractorException}.
 */
public final class Client implements AutoCloseable {
  /** Declares that a machine has all its cores for jobs, as it has by default. */
  public static final int ALL_PROCESSORS = Request.Start.ALL;

  /** Ids have ten letters and digits. */
  private static final long IDS = 3_656_158_440_062_976L;

  private static final long EXIT_MILLIS = 5000;

  private final Session session;

  private Client(Home home) {
    session = new Session(home);
  }

  /** Opens a client of the executive under {@code $COHORT_HOME}. */
  public static Client open() {
    return new Client(Home.fromEnvironment());
  }

  /** Opens a client of the executive under another folder. */
  public static Client open(Path home) {
    return new Client(Home.at(home));
  }

  /** Queues a job. Once this returns, the job is stored on the node on which it waits. */
  public Job submit(Submission submission) {
    String id = Long.toString(IDS + ThreadLocalRandom.current().nextLong(IDS), 36).substring(1);
    session.ask(submission.request(id));
    return job(id);
  }

  /** Runs a job as a remote procedure call, and returns a future of {@link Job#result}. */
  public CompletableFuture<byte[]> call(Submission submission) {
    try {
      return submit(submission).result();
    } catch (ContractorException refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  /** Returns a job that was submitted on this machine, or has come to it. */
  public Job job(String id) {
    return new Job(session, id);
  }

  /** Returns all such jobs, in the order of their submission. */
  public List<JobRecord> jobs() {
    return jobsSince(Instant.EPOCH);
  }

  /** Returns those of them that had not ended by some time. */
  public List<JobRecord> jobsSince(Instant time) {
    return Files.exists(session.home().queue())
        ? session.ask(new Request.ListJobs(time)).all()
        : List.of();
  }

  /**
   * Removes the records, output and results of jobs, here and on the nodes to which they went.
   *
   * @throws ContractorException if one has not ended, and then none is removed; or if a node cannot
   *     be reached, which then keeps its part
   */
  public void forget(List<JobRecord> jobs) {
    for (JobRecord job : jobs) {
      if (!job.hasEnded()) {
        throw new ContractorException("job " + job.id() + " has not ended: cancel it first");
      }
    }
    if (!jobs.isEmpty()) {
      session.ask(new Request.Forget(jobs.stream().map(JobRecord::id).toList()));
    }
  }

  /** Returns the state of some nodes or, given none, of this one and those of its recent jobs. */
  public List<NodeStatus> nodes(String... names) {
    return nodes(List.of(names), Cluster.SSH);
  }

  /** The same, with the shell command that reaches the named ones. */
  public List<NodeStatus> nodes(List<String> names, String ssh) {
    return session.ask(new Request.Survey(names, ssh)).all();
  }

  /** Returns a pool by its address, or by its job's id, or {@link Pool#WELL_KNOWN}. */
  public Pool pool(String address) {
    return new Pool(session, address, "", Cluster.SSH, "");
  }

  /** Starts the executive, and lets a queue that was stopped go on. */
  public NodeStatus startExecutive() {
    return session.ask(new Request.Start(Request.Start.UNCHANGED));
  }

  /** The same, and declares from now on how many processors this machine has for jobs. */
  public NodeStatus startExecutive(int processors) {
    if (processors < ALL_PROCESSORS || processors > Header.MOST_PROCESSORS) {
      throw new ContractorException(
          "a machine has from 0 to " + Header.MOST_PROCESSORS + " processors, not " + processors);
    }
    return session.ask(new Request.Start(processors));
  }

  /** Stops the executive. Waiting jobs are kept. Those that run here fail, and are returned. */
  public List<JobRecord> stopExecutive() {
    Line line;
    try {
      line = Line.calling(session.home().connect());
    } catch (IOException notRunning) {
      return List.of();
    }
    try {
      long pid = Long.parseLong(Files.readString(session.home().lock()).strip());
      List<JobRecord> ended = line.ask(new Request.Stop()).all();
      // A process that has exited has no command, even before its parent knows.
      for (long waited = 0; waited < EXIT_MILLIS && hasCommand(pid); waited += 5) {
        Threads.pause(5);
      }
      return ended;
    } catch (IOException hasJustLeft) {
      return List.of();
    } finally {
      line.close();
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private static boolean hasCommand(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }
}
