package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.os.RawSocket;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Receives one message into a range of a span. */
public final class Receive extends Posted implements Incoming {
  /** Does something other than store the pieces of a message. It must not throw. */
  public interface Consumer {
    /** Takes the piece at an offset in the message, which is a multiple of {@code Link.GRAIN}. */
    void take(long offset, MemorySegment piece, long at, int bytes);

    default boolean takesAnyOrder() {
      return false;
    }
  }

  /** The capacity of a receive whose consumer makes room for whatever comes. */
  public static final long ANY_LENGTH = Long.MAX_VALUE;

  /** A longer message's buffer is unlikely to be in the cache. */
  private static final int LONGEST_CACHED = 128 << 10;

  private Span into;
  long position;
  long capacity;
  int expected;
  private @Nullable Consumer consumer;
  private @Nullable Arrival claimed;

  /** The bytes that will come, that have come, and that are wanted of them. */
  private long coming;

  private long taken;
  private long wanted;
  private boolean backwards;

  public Receive(Span into) {
    this.into = into;
  }

  /** Says which messages match, and what {@link Signature} they should have. */
  public Receive from(int source, long envelope, int signature) {
    this.source = source;
    this.envelope = envelope;
    this.expected = signature;
    this.wanted = 0;
    return this;
  }

  /** Says that the message is one that a probe has claimed. */
  public Receive from(Arrival message, int signature) {
    claimed = message;
    return from(message.source, message.envelope, signature);
  }

  /** Says where the payload goes: into a span, unless there is a consumer. */
  public Receive into(Span span, long position, long capacity, @Nullable Consumer consumer) {
    this.into = span;
    this.position = position;
    this.capacity = capacity;
    this.consumer = consumer;
    return this;
  }

  /** Says that the payload goes to the start of the span that this was made with. */
  public void upTo(long capacity) {
    this.capacity = capacity;
  }

  /** Takes a message that has come inside another, in place of being started. */
  public void takeEnclosed(int signature, MemorySegment payload) {
    match(source, envelope, signature, payload.byteSize());
    absorb(payload, 0, (int) payload.byteSize());
  }

  /** Stands for a message that {@link Express} has received, in place of being started. */
  public void recall(int source, long envelope, int bytes) {
    describe(source, envelope, 0, bytes);
    wanted = bytes;
  }

  /** Returns how many bytes were stored. */
  public long stored() {
    return wanted;
  }

  @Override
  protected void begin(Engine engine) {
    Arrival message = claimed;
    if (message == null) {
      super.begin(engine);
    } else {
      claimed = null;
      engine.claimed.remove(message);
      engine.peer(message.source).inbox.deliver(message, this);
    }
  }

  /**
   * Completes this in place of being begun, if its message is short and comes soon. A receive into
   * a plain array has tried that already.
   */
  boolean takeIfDue(Engine engine) {
    return claimed == null
        && consumer == null
        && source >= 0
        && capacity <= Express.LONGEST
        && !into.isPlainArray()
        && engine.peer(source).express.completeLocked(this);
  }

  @Override
  void meet(Arrival message, Engine engine) {
    engine.early.remove(message);
    engine.peer(message.source).inbox.deliver(message, this);
  }

  /** Binds this to a message whose whole payload is on its way. */
  void match(int source, long envelope, int signature, long length) {
    describe(source, envelope, signature, length);
    coming = length;
    taken = 0;
    backwards = false;
    wanted = length;
    if (signature != expected || length != capacity) {
      check();
    }
  }

  /**
   * Lets the sender leave out what is not wanted. Returns what remains; with none, this is done.
   */
  long trim(Engine engine) {
    coming = wanted;
    if (wanted > 0) {
      return wanted;
    }
    complete(engine);
    return 0;
  }

  /** Expects the wanted bytes {@link Backwards} if it can take them so, and returns whether. */
  boolean tryBackwards() {
    backwards = consumer == null || consumer.takesAnyOrder();
    return backwards;
  }

  /** Returns the span that the matched message goes to, if it goes there whole and as it is. */
  @Nullable Span wholeTarget() {
    return consumer == null && wanted == length ? into : null;
  }

  /** Completes this with a message that has the expected envelope and signature, and that fits. */
  void takeWhole(MemorySegment payload, long at, int bytes, Engine engine) {
    length = bytes;
    wanted = bytes;
    store(0, payload, at, bytes);
    complete(engine);
  }

  private void check() {
    boolean collective = Envelope.isCollective(envelope);
    if (collective && signature == Signature.OPERATOR_FAILED) {
      hearExcuse(ErrorClass.OP);
    } else if (collective && signature == Signature.RANK_LOST) {
      refuse(ErrorClass.PROC_ABORTED, "another rank has lost a rank of the other job");
    } else if (collective && signature == Signature.CALL_FAILED) {
      hearExcuse(ErrorClass.NOT_SAME);
    } else if (collective && !Signature.isSameKind(signature, expected)) {
      refuse(
          ErrorClass.NOT_SAME,
          "ranks disagree about the operation, root, operator, type or counts");
    } else if (!typesAgree(collective)) {
      String sent = TypeMap.elementName(Signature.element(signature));
      String asked =
          collective
              ? TypeMap.elementName(Signature.element(expected))
              : into.type().describe(expected);
      refuse(ErrorClass.TYPE, "a message of " + sent + " cannot be received as " + asked);
    } else if (collective && length != capacity && capacity != ANY_LENGTH) {
      refuse(
          length > capacity ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
          "ranks disagree about the count: " + length + " bytes came, not " + capacity);
    } else if (collective && !Signature.isSameCall(signature, expected)) {
      refuse(ErrorClass.NOT_SAME, "ranks disagree about the count");
    } else if (length > capacity) {
      refuse(
          ErrorClass.TRUNCATE,
          "a message of " + length + " bytes does not fit a buffer of " + capacity + " bytes");
      wanted = capacity;
    }
  }

  private void hearExcuse(ErrorClass errorClass) {
    if (Excuse.isPossible(length)) {
      consumer = new Excuse(errorClass, (int) length, this::fail);
    } else {
      refuse(errorClass, "the call has failed on another rank");
    }
  }

  private boolean typesAgree(boolean collective) {
    int sent = Signature.element(signature);
    int asked = Signature.element(expected);
    if (asked == TypeMap.OBJECT_ELEMENT && !collective) {
      return sent == asked;
    }
    if (sent == 0 || asked == 0 || length == 0) {
      return true;
    }
    // A message may be a prefix of a mixed type, and so have another signature than the whole.
    return (asked == TypeMap.MIXED_ELEMENT && !collective)
        ? into.type().startsWith(signature, length)
        : sent == asked;
  }

  private void store(long offset, MemorySegment piece, long at, int bytes) {
    try {
      if (wanted > LONGEST_CACHED) into.stream(position + offset, bytes, piece, at, false);
      else into.unpack(position + offset, bytes, piece, at);
    } catch (IllegalStateException closed) {
      onArenaClosed();
    }
  }

  boolean canPull() {
    return consumer == null && wanted == coming && into.suitsSocket();
  }

  /** Stores what a socket has of the next piece, and leaves it to the caller to complete this. */
  int pull(RawSocket socket, int most) {
    try {
      int bytes = into.receive(position + taken, most, socket);
      taken += Math.max(bytes, 0);
      return bytes;
    } catch (IllegalStateException closed) {
      onArenaClosed();
      return 0;
    }
  }

  private void onArenaClosed() {
    refuse(ErrorClass.BUFFER, "the buffer's arena was closed while the receive was pending");
  }

  private void refuse(ErrorClass errorClass, String why) {
    wanted = 0;
    fail(new MpiException(errorClass, why));
  }

  @Override
  public boolean take(MemorySegment piece, long at, int bytes, Engine engine) {
    absorb(piece, at, bytes);
    return completeIfWhole(engine);
  }

  /** Completes this if its last piece has come, and returns whether it has. */
  boolean completeIfWhole(Engine engine) {
    if (taken < coming) {
      return false;
    }
    complete(engine);
    return true;
  }

  /** Takes the next piece, and leaves it to the caller to complete this. */
  void absorb(MemorySegment piece, long at, int bytes) {
    int useful = (int) Math.min(bytes, wanted - taken);
    if (useful > 0) {
      long offset = backwards ? Backwards.offset(coming, taken) : taken;
      if (consumer == null) {
        store(offset, piece, at, useful);
      } else {
        consumer.take(offset, piece, at, useful);
      }
    }
    taken += bytes;
  }
}
