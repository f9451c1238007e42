package dev.cohort.mpi;

import static java.lang.invoke.MethodType.methodType;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Express;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.os.Outline;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Tries the commonest calls the quickest way: a range of a primitive array, with a plain rank and
 * tag. It reports no errors; it declines, and the call then takes the way of all others.
 */
final class Shortcut {
  enum Way {
    SEND,
    START_SEND,
    RECEIVE
  }

  /** So few arguments that all travel in registers: an array, an offset, and two pairs. */
  private static final MethodType ARGUMENTS =
      methodType(int.class, Object.class, long.class, long.class, long.class);

  // Not final: see Outline.
  private static MethodHandle sender = Outline.of(MethodHandles.lookup(), "send", ARGUMENTS);
  private static MethodHandle starter = Outline.of(MethodHandles.lookup(), "startSend", ARGUMENTS);
  private static MethodHandle receiver = Outline.of(MethodHandles.lookup(), "receive", ARGUMENTS);
  private static MethodHandle poster =
      Outline.of(
          MethodHandles.lookup(),
          "tryToPost",
          methodType(
              Request.class,
              Object.class,
              long.class,
              long.class,
              TypeMap.class,
              int.class,
              int.class));

  private final Comm comm;
  private final Rank owner;
  private final Context context;
  private final Express express;

  /** The number of ranks that a message may name, or none once the communicator is closed. */
  private int partners;

  Shortcut(Comm comm) {
    this.comm = comm;
    owner = comm.owner;
    context = comm.context;
    express = owner.engine.express;
    partners = context.partners().size();
  }

  void close() {
    partners = 0;
  }

  /** Sends or receives. Returns the length of the message, or a negative number if it declines. */
  int move(Way way, Object base, long offset, long count, TypeMap type, int rank, int tag) {
    long bytes = count * type.size();
    if (!suits(base, type, rank, tag) || (bytes > Express.LONGEST && way != Way.RECEIVE)) {
      return Express.DECLINED;
    }
    MethodHandle mover = way == Way.RECEIVE ? receiver : way == Way.SEND ? sender : starter;
    long shape = pair(type.element(), (int) Math.min(bytes, Express.LONGEST));
    try {
      return (int) mover.invokeExact(this, base, offset, shape, pair(rank, tag));
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  /**
   * Tells whether the receive of an exchange is sure to be valid, so that its send may go first.
   */
  boolean maySendAhead(Buf<?> send, Buf<?> receive, int source, int tag) {
    return suits(receive.base, receive.type, source == Mpi.PROC_NULL ? 0 : source, tag)
        && (send.base != receive.base
            || send.offset + send.count * send.type.size() <= receive.offset
            || receive.offset + receive.count * receive.type.size() <= send.offset)
        && suits(send.base, send.type, 0, 0);
  }

  /** Starts a receive, or returns null if it declines. */
  @Nullable Request post(Object base, long offset, long count, TypeMap type, int rank, int tag) {
    try {
      return (Request) poster.invokeExact(this, base, offset, count, type, rank, tag);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  private boolean suits(Object base, TypeMap type, int rank, int tag) {
    return rank >= 0
        && rank < partners
        && tag >= 0
        && owner.interception == null
        && PlainArrays.isPlainArray(base, type);
  }

  private static long pair(int high, int low) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }

  private static int high(long pair) {
    return (int) (pair >>> 32);
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int send(Object base, long offset, long shape, long address) {
    return send(base, offset, shape, address, true);
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int startSend(Object base, long offset, long shape, long address) {
    return send(base, offset, shape, address, false);
  }

  private int send(Object base, long offset, long shape, long address, boolean blocking) {
    int peer = context.partners().peer(high(address));
    long envelope = context.envelope(high(address), (int) address);
    return express.send(peer, envelope, high(shape), base, offset, (int) shape, blocking)
        ? (int) shape
        : Express.DECLINED;
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int receive(Object base, long offset, long shape, long address) {
    int peer = context.partners().peer(high(address));
    long envelope = Envelope.of(context.id(), (int) address);
    return express.receive(peer, envelope, high(shape), base, offset, (int) shape);
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private @Nullable Request tryToPost(
      Object base, long offset, long count, TypeMap type, int rank, int tag) {
    if (!suits(base, type, rank, tag)) {
      return null;
    }
    PlainReceive spare = owner.workspace().plainReceives.take();
    PlainReceive receiving = spare == null ? new PlainReceive() : spare;
    Receive receive = receiving.set(comm, base, offset, count, type, rank).receive;
    receive.from(context.partners().peer(rank), Envelope.of(context.id(), tag), type.element());
    var request = new Request(comm, receiving, receive);
    try {
      comm.engine.startInBackground(receive, request);
    } catch (MpiException e) {
      throw receiving.raise(e);
    }
    return request;
  }
}
