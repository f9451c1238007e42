package dev.cohort.mpi.window;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Batch;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.engine.Service;
import dev.cohort.mpi.window.Access.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An origin's messages to one target, and its accesses that the target has yet to vouch for. */
public final class Remote {
  /** An access that ends with the next synchronisation. */
  public interface Pending {
    /** Closes its buffers, and throws if it has failed. */
    void finish();
  }

  /** Bounds the memory that an epoch takes on both sides. */
  private static final int MOST_PENDING = 1024;

  private static final byte[] NOTHING = {};
  private static final Span EMPTY = Span.over(NOTHING, 0);

  private final Engine engine;
  private final Context context;
  private final int rank;
  private final ArrayDeque<Pending> pending = new ArrayDeque<>(0);
  private long issued;
  private long finished;

  public Remote(Engine engine, Context context, int rank) {
    this.engine = engine;
    this.context = context;
    this.rank = rank;
  }

  /** Returns the operation that is complete once the origin's buffers are free again. */
  public Operation call(Access access, byte[] type, Span operand, Span result) {
    List<Operation> parts = new ArrayList<>(3);
    Receive reply = null;
    if (Wire.hasReply(access)) {
      reply = receive(Wire.REPLY, result, access.bytes);
      parts.add(reply);
    }
    Span words = Wire.request(access, type, operand);
    Send request = send(Service.TAG, words, words.bytes(), 0);
    parts.add(request);
    if (Wire.hasDataApart(access)) {
      parts.add(send(Wire.DATA, operand, access.bytes, 0));
    }
    Receive answer = reply;
    return new Batch(parts) {
      @Override
      protected void onPartsDone(Engine engine) {
        if (answer != null && error() == null) {
          engine.onAnswer(request);
          MpiException failure = Wire.failure(answer.element(), rank);
          if (failure != null) {
            fail(failure);
          }
        }
      }
    };
  }

  /** Returns a request that touches no data. */
  Operation call(Kind kind) {
    var access = new Access();
    access.kind = kind;
    return call(access, NOTHING, EMPTY, EMPTY);
  }

  Send send(int tag, Span from, long bytes, int signature) {
    return new Send(from)
        .from(from, 0, bytes)
        .to(context.peer(rank), context.envelope(rank, tag), signature, false);
  }

  Receive receive(int tag, Span into, long bytes) {
    return new Receive(into)
        .into(into, 0, bytes, null)
        .from(context.peer(rank), Envelope.of(context.id(), tag), 0);
  }

  /** Returns a message with nothing in it. */
  Send signal(int tag, int signature) {
    return send(tag, EMPTY, 0, signature);
  }

  Receive awaitSignal(int tag) {
    return receive(tag, EMPTY, 0);
  }

  /** Notes an access that has started. */
  public synchronized void keep(Pending access) {
    pending.add(access);
    issued++;
  }

  /** Waits for the target if too many accesses are pending. */
  public void makeRoom() {
    if (backlog() >= MOST_PENDING) {
      new Confirmation(Kind.FLUSH).await();
    }
  }

  synchronized long backlog() {
    return issued - finished;
  }

  private synchronized long issued() {
    return issued;
  }

  /** Asks the target to vouch for the accesses so far. */
  final class Confirmation {
    private final long upTo = issued();
    private final Operation call;

    Confirmation(Kind kind) {
      call = call(kind);
      engine.start(call);
    }

    /** Finishes all those accesses, and then throws the first error. */
    void await() {
      engine.await(call);
      MpiException first = finishUpTo(upTo, call.error());
      if (first != null) {
        throw first;
      }
    }
  }

  private synchronized @Nullable MpiException finishUpTo(long upTo, @Nullable MpiException first) {
    for (; finished < upTo; finished++) {
      try {
        pending.remove().finish();
      } catch (MpiException e) {
        first = first == null ? e : first;
      }
    }
    return first;
  }
}
