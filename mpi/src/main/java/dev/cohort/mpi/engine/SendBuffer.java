package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Holds the copies of buffered sends until they have gone. Any thread may use it. */
public final class SendBuffer {
  private static final long DEFAULT_LIMIT = Runtime.getRuntime().maxMemory() / 4;
  private final Engine engine;
  private final @Nullable SendBuffer all;
  private final Set<Parcel> parcels = ConcurrentHashMap.newKeySet();
  private final AtomicLong used = new AtomicLong();
  private volatile long limit = DEFAULT_LIMIT;

  /** Makes a buffer whose messages may also be flushed through a larger one. */
  public SendBuffer(Engine engine, @Nullable SendBuffer all) {
    this.engine = engine;
    this.all = all;
  }

  /** Sets how many bytes the copies may take, each with its bookkeeping. */
  public void limit(long bytes) {
    limit = bytes;
  }

  /** Sends a message at once, or else a copy of it in the background. */
  public void send(Span data, int destination, long envelope, int signature) {
    long bytes = data.bytes();
    if (used.get() + Frames.cost(bytes) > limit) {
      engine.poll();
    } else if (bytes <= Express.LONGEST
        && engine.expressTo(destination).send(envelope, signature, data)) {
      return;
    }
    Span copy = keep(data);
    var parcel =
        new Parcel(new Send(copy).from(copy, 0, bytes).to(destination, envelope, signature, false));
    parcels.add(parcel);
    if (all != null) {
      all.parcels.add(parcel);
    }
    engine.startInBackground(parcel, this);
  }

  /** Takes room for a message, and returns its copy. */
  private Span keep(Span data) {
    long cost = Frames.cost(data.bytes());
    long before = used.getAndAdd(cost);
    try {
      if (before + cost > limit) {
        throw new MpiException(
            ErrorClass.BUFFER,
            "no room for %d bytes in the send buffer, of whose %d bytes %d are in use"
                .formatted(data.bytes(), limit, before));
      }
      return data.copy();
    } catch (RuntimeException | Error e) {
      used.addAndGet(-cost);
      throw e;
    }
  }

  /** Returns the sends of the messages that are in the buffer now. */
  public List<Operation> pending() {
    return new ArrayList<>(parcels);
  }

  /** Waits until the messages that are in the buffer now have gone. */
  public synchronized void flush() {
    for (Operation parcel : pending()) {
      engine.await(parcel);
    }
  }

  private final class Parcel extends Operation {
    private final Send send;

    Parcel(Send send) {
      this.send = send;
    }

    @Override
    protected void begin(Engine engine) {
      startChild(send, engine);
    }

    @Override
    protected void onChildDone(Operation child, Engine engine) {
      parcels.remove(this);
      if (all != null) {
        all.parcels.remove(this);
      }
      used.addAndGet(-Frames.cost(send.length));
      complete(engine);
    }
  }
}
