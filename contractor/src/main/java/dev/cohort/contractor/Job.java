package dev.cohort.contractor;

import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Session;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.contractor.wire.Unreachable;
import dev.cohort.launcher.Cluster;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A job that was submitted, on whichever node it is. It needs its client to be open. */
public final class Job {
  private static final long RETRY_MILLIS = 500;

  private final Session session;
  private final String id;

  Job(Session session, String id) {
    this.session = session;
    this.id = id;
  }

  /** Returns the id by which any later client finds it. */
  public String id() {
    return id;
  }

  /** Returns its state and history. */
  public JobRecord record() {
    return session.ask(new Request.Find(id, false));
  }

  /** Returns a future of its last record, however it ends. Cancelling that leaves the job alone. */
  public CompletableFuture<JobRecord> ended() {
    return inBackground(this::awaitEnd);
  }

  /**
   * Returns a future of what it gives to {@link Contract#result}, which is empty by default. If the
   * job does not end with status 0, the future fails with a {@link ContractorException}.
   */
  public CompletableFuture<byte[]> result() {
    return inBackground(
        () -> {
          JobRecord job = awaitEnd();
          if (job.state() != JobRecord.State.DONE) {
            throw new ContractorException(
                "job " + id + " ended with status " + job.status() + ": " + job.message());
          }
          return insist(new Request.Fetch(id), true);
        });
  }

  /** Ends it, and returns its record. If its node is out of reach, it ends once that is back. */
  public JobRecord cancel() {
    return session.ask(new Request.Cancel(id));
  }

  /** Returns its pool, which lasts from its submission to its end. */
  public Pool pool() {
    return new Pool(session, id, "", Cluster.SSH, "");
  }

  /** Copies the output that it has written so far. */
  public void copyOutput(OutputStream out, OutputStream err) throws IOException {
    copy(out, err, false);
  }

  /** Copies its output as it comes, through any loss of its node, and returns its last record. */
  public JobRecord follow(OutputStream out, OutputStream err) throws IOException {
    copy(out, err, true);
    return awaitEnd();
  }

  @Override
  public String toString() {
    return id;
  }

  private void copy(OutputStream out, OutputStream err, boolean follows) throws IOException {
    boolean isFirst = true;
    for (long outAt = 0, errAt = 0; ; ) {
      var read = new Request.Read(id, outAt, errAt, follows);
      Request.Output more = follows ? insist(read, isFirst) : session.ask(read);
      isFirst = false;
      out.write(more.out());
      out.flush();
      err.write(more.err());
      err.flush();
      outAt += more.out().length;
      errAt += more.err().length;
      if (more.out().length + more.err().length == 0 && (more.ended() || !follows)) {
        return;
      }
    }
  }

  private JobRecord awaitEnd() {
    return session.ask(new Request.Find(id, true));
  }

  private <R> R insist(Request<R> request, boolean isNew) {
    while (true) {
      try {
        return session.ask(request, isNew);
      } catch (Unreachable e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        Threads.pause(RETRY_MILLIS);
      }
    }
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, Thread::startVirtualThread);
  }
}
