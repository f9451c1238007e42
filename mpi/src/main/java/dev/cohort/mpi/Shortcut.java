package dev.cohort.mpi;

import static java.lang.invoke.MethodType.methodType;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Express;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.os.Outline;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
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

  /** A buffer's array, offset, count and type, and the rank and tag in one word. */
  private static final MethodType ARGUMENTS =
      methodType(int.class, Object.class, long.class, long.class, TypeMap.class, long.class);

  // Not final: see Outline. All checks lie behind these, so that the callers stay small.
  private static MethodHandle sender = outline("send", ARGUMENTS);
  private static MethodHandle starter = outline("startSend", ARGUMENTS);
  private static MethodHandle receiver = outline("receive", ARGUMENTS);
  private static MethodHandle poster = outline("post", ARGUMENTS.changeReturnType(Request.class));

  private final Comm comm;
  private final Rank owner;
  private final Context context;

  /** The ways to the partners, as far as they have been used. Races only repeat a look-up. */
  private @Nullable Express[] expresses = {};

  /** The number of ranks that a message may name, or none once the communicator is closed. */
  private int partners;

  Shortcut(Comm comm) {
    this.comm = comm;
    owner = comm.owner;
    context = comm.context;
    partners = context.partners().size();
  }

  void close() {
    partners = 0;
  }

  /** Sends or receives. Returns the length of the message, or a negative number if it declines. */
  int move(Way way, Object base, long offset, long count, TypeMap type, int rank, int tag) {
    MethodHandle mover = way == Way.RECEIVE ? receiver : way == Way.SEND ? sender : starter;
    try {
      return (int) mover.invokeExact(this, base, offset, count, type, address(rank, tag));
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  int move(Way way, Operand data, int rank, int tag) {
    Object base = Objects.requireNonNull(data.base);
    return move(way, base, data.offset, data.count, data.type, rank, tag);
  }

  /** Starts a receive, or returns null if it declines. */
  @Nullable Request post(Object base, long offset, long count, TypeMap type, int rank, int tag) {
    try {
      return (Request) poster.invokeExact(this, base, offset, count, type, address(rank, tag));
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  private static long address(int rank, int tag) {
    return (long) rank << 32 | Integer.toUnsignedLong(tag);
  }

  private static int rank(long address) {
    return (int) (address >> 32);
  }

  private static int tag(long address) {
    return (int) address;
  }

  private static MethodHandle outline(String method, MethodType type) {
    return Outline.of(MethodHandles.lookup(), method, type);
  }

  /** Returns whether one half of an exchange is free of errors, even if it has no peer. */
  boolean suitsHalf(Operand data, int rank, int tag) {
    return data.base != null
        && data.bytes() <= Express.LONGEST
        && suits(data.base, data.type, rank == Mpi.PROC_NULL ? 0 : rank, tag);
  }

  private boolean suits(Object base, TypeMap type, int rank, int tag) {
    return rank >= 0
        && rank < partners
        && tag >= 0
        && owner.interception == null
        && PlainArrays.isPlainArray(base, type);
  }

  private Express express(int rank) {
    @Nullable Express[] known = expresses;
    Express express = rank < known.length ? known[rank] : null;
    return express != null ? express : lookUp(rank, known);
  }

  private Express lookUp(int rank, @Nullable Express[] seen) {
    Members all = context.partners();
    @Nullable Express[] known = seen.length == 0 ? new Express[all.size()] : seen;
    Express express = owner.engine.expressTo(all.peer(rank));
    known[rank] = express;
    expresses = known;
    return express;
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int send(Object base, long offset, long count, TypeMap type, long to) {
    return send(base, offset, count * type.size(), type, to, true);
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int startSend(Object base, long offset, long count, TypeMap type, long to) {
    return send(base, offset, count * type.size(), type, to, false);
  }

  private int send(Object base, long offset, long bytes, TypeMap type, long to, boolean blocking) {
    if (bytes > Express.LONGEST || !suits(base, type, rank(to), tag(to))) {
      return Express.DECLINED;
    }
    long envelope = context.envelope(rank(to), tag(to));
    return express(rank(to)).send(envelope, type.element(), base, offset, (int) bytes, blocking)
        ? (int) bytes
        : Express.DECLINED;
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private int receive(Object base, long offset, long count, TypeMap type, long from) {
    if (!suits(base, type, rank(from), tag(from))) {
      return Express.DECLINED;
    }
    long envelope = Envelope.of(context.id(), tag(from));
    int room = (int) Math.min(count * type.size(), Express.LONGEST);
    return express(rank(from)).receive(envelope, type.element(), base, offset, room);
  }

  @SuppressWarnings("UnusedMethod") // It is called through its handle.
  private @Nullable Request post(Object base, long offset, long count, TypeMap type, long from) {
    int rank = rank(from);
    int tag = tag(from);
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
