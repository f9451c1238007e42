package dev.cohort.contractor.executive;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gets a job's output and result from the node that has run it. */
final class Outputs {
  private static final int PIECE_BYTES = 1 << 20;
  private static final long WAIT_MILLIS = 2000;
  private static final long POLL_MILLIS = 20;

  private final Hub hub;

  Outputs(Hub hub) {
    this.hub = hub;
  }

  CompletableFuture<Request.Output> read(Request.Read read)
      throws IOException, InterruptedException {
    for (long waited = 0; ; ) {
      Entry entry = hub.latest(read.id());
      Peer next = nextNode(entry);
      if (next != null) {
        return hub.links.call(next, read);
      }
      byte[] out = bytesOf(entry, Terms.OUT, read.out(), PIECE_BYTES);
      byte[] err = bytesOf(entry, Terms.ERR, read.err(), PIECE_BYTES);
      boolean ended = entry.job().hasEnded();
      if (out.length + err.length > 0 || ended || !read.waits() || waited >= WAIT_MILLIS) {
        return CompletableFuture.completedFuture(new Request.Output(out, err, ended));
      }
      CompletableFuture<Boolean> change = hub.nextChange(read.id());
      if (hub.latest(read.id()) == entry) {
        long pause = entry.job().state() == JobRecord.State.RUNNING ? POLL_MILLIS : WAIT_MILLIS;
        Threads.awaitAtMost(change, pause);
        waited += pause;
      }
    }
  }

  CompletableFuture<byte[]> fetch(Request.Fetch fetch) throws IOException {
    Entry entry = hub.latest(fetch.id());
    Peer next = nextNode(entry);
    return next != null
        ? hub.links.call(next, fetch)
        : CompletableFuture.completedFuture(bytesOf(entry, Terms.RESULT, 0, Request.MOST_BYTES));
  }

  /** Returns the node that is nearer to the job's files, if it has started elsewhere. */
  private @Nullable Peer nextNode(Entry entry) {
    return entry.job().last(Event.Kind.STARTED).isEmpty()
        ? null
        : hub.ask(node -> node.takerOf(entry));
  }

  private byte[] bytesOf(Entry entry, String name, long offset, int most) throws IOException {
    try (InputStream in = Files.newInputStream(hub.home.job(entry.id()).resolve(name))) {
      return in.skip(offset) == offset ? in.readNBytes(most) : new byte[0];
    } catch (NoSuchFileException nothingYet) {
      return new byte[0];
    }
  }
}
