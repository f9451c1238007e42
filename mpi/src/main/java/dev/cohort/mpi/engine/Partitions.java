package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;

/**
 * Receives a message that comes as one message for each of its sender's partitions. A header, sent
 * once, says how many there are, how long each is, and the first of their consecutive tags.
 */
public final class Partitions extends Operation {
  private static final int HEADER_WORDS = 3;

  private final Span into;
  private final int peer;
  private final int context;
  private final long[] header = new long[HEADER_WORDS];
  private final Receive headerReceive;

  private Receive[] parts = {};
  private boolean started;
  private int running;

  /** Asks for the header at once, since partitioned calls match in the order of their making. */
  public Partitions(Engine engine, Span into, int peer, long headerEnvelope, int context) {
    this.into = into;
    this.peer = peer;
    this.context = context;
    Span words = Span.over(header, HEADER_WORDS * Long.BYTES);
    headerReceive = new Receive(words).into(words, 0, words.bytes(), null);
    engine.startPart(this, headerReceive.from(peer, headerEnvelope, 0));
  }

  /** Sends the header, in the background. */
  public static void announce(
      Engine engine, int peer, long envelope, int partitions, long bytesEach, int firstTag) {
    Span words = Span.over(new long[] {partitions, bytesEach, firstTag}, HEADER_WORDS * Long.BYTES);
    Send send = new Send(words).from(words, 0, words.bytes()).to(peer, envelope, 0, false);
    engine.startInBackground(send, send);
  }

  @Override
  protected void begin(Engine engine) {
    started = true;
    if (headerReceive.isDone()) {
      receiveParts(engine);
    }
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null) {
      fail(error);
    }
    if (child != headerReceive) {
      finishPart(engine);
    } else if (started) {
      receiveParts(engine);
    }
  }

  private void receiveParts(Engine engine) {
    MpiException lost = headerReceive.error();
    if (lost != null) {
      fail(lost);
    }
    long each = header[1];
    boolean fits = header[0] * each == into.bytes() || peer == Envelope.NOBODY;
    if (!fits) {
      fail(
          new MpiException(
              header[0] * each > into.bytes() ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
              "the sender has " + header[0] * each + " bytes, and the receiver " + into.bytes()));
    }
    if (parts.length != header[0]) {
      parts = new Receive[(int) header[0]];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = new Receive(into);
      }
    }
    running = parts.length + 1;
    for (int i = 0; i < parts.length; i++) {
      parts[i].into(into, i * each, fits ? each : 0, null);
      long envelope = Envelope.of(context, (int) (header[2] + i) & Integer.MAX_VALUE);
      startChild(parts[i].from(peer, envelope, into.type().element()), engine);
    }
    finishPart(engine);
  }

  private void finishPart(Engine engine) {
    if (--running == 0) {
      complete(engine);
    }
  }

  /** Returns whether a range of the buffer has been filled. Any thread may call this. */
  public boolean hasArrived(Engine engine, long from, long to) {
    engine.poll();
    engine.enter();
    try {
      if (isDone() || running == 0 || header[1] == 0 || error() != null) {
        return isDone();
      }
      for (long i = from / header[1]; i * header[1] < to; i++) {
        if (!parts[(int) i].isDone()) {
          return false;
        }
      }
      return true;
    } finally {
      engine.lock.unlock();
    }
  }
}
