package dev.cohort.omp.cluster.wire;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Message;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A node's messages. Those of one sender are handled in order, by whichever thread is waiting for
 * something; while all compute, a clerk looks in now and then. A handler never waits.
 */
public final class Post {
  /**
   * A message that has come.
   *
   * @param epoch how far its sender had come
   * @param ticket what its reply must carry
   */
  public record Letter(Kind kind, int sender, long epoch, int ticket, In body) {}

  private record Sending(Request request, Out message) {}

  private static final Kind[] KINDS = Kind.values();
  private static final long SPIN_NANOS = 3_000;
  private static final long YIELD_NANOS = 3_000_000;
  private static final long CLERK_YIELD_NANOS = 100_000;
  private static final long SLICE_NANOS = 1_000_000;
  private static final long SHORTEST_NAP = 10_000;
  private static final long LONGEST_NAP = 1_000_000;
  private static final long CLERK_LONGEST_NAP = 5_000_000;

  public final int node;
  public final int nodes;
  public final Stats stats = new Stats();

  private final Comm comm;
  private final Map<Kind, Consumer<Letter>> handlers = new EnumMap<>(Kind.class);
  private final ReentrantLock handling = new ReentrantLock();
  private final List<Letter> early = new ArrayList<>();
  private final Queue<Sending> sending = new ConcurrentLinkedQueue<>();
  private final Buffers buffers = new Buffers();
  private final Map<Integer, In> replies = new ConcurrentHashMap<>();
  private final AtomicInteger tickets = new AtomicInteger();
  private final AtomicInteger waiters = new AtomicInteger();
  private volatile long epoch;
  private volatile long crowdedUntil = System.nanoTime();
  private volatile long lastAsked = System.nanoTime();
  private volatile boolean closed;

  /** Takes over a communicator. */
  public Post(Comm comm) {
    this.comm = comm;
    node = comm.rank();
    nodes = comm.size();
    handle(Kind.REPLY, this::takeReply);
  }

  /** Names the handler of a kind, before the clerk starts. */
  public void handle(Kind kind, Consumer<Letter> handler) {
    handlers.put(kind, handler);
  }

  /** Sends a message that has no reply. */
  public void send(int to, Kind kind, Out body) {
    send(to, kind, 0, body);
  }

  private void send(int to, Kind kind, int ticket, Out body) {
    if (to == node) {
      handling.lock();
      try {
        deliver(new Letter(kind, node, epoch, ticket, body.read()));
      } finally {
        handling.unlock();
      }
      return;
    }
    dispatch(to, begin(kind, ticket).append(body));
  }

  /** Begins a message to another node, for {@link #dispatch}, which spares it a copy. */
  public Out begin(Kind kind) {
    return begin(kind, 0);
  }

  private Out begin(Kind kind, int ticket) {
    return buffers.out().putEnum(kind).putLong(epoch).putInt(ticket);
  }

  /** Sends a message from {@link #begin}, which the caller gives up. */
  public void dispatch(int to, Out message) {
    Request request = comm.async().send(Buf.of(message.array()).slice(0, message.size()), to, 0);
    if (request.test()) {
      buffers.recycle(message);
    } else {
      sending.add(new Sending(request, message));
    }
  }

  /** Waits until all messages have left. A long one would crawl while this node computes. */
  public void awaitSent() {
    await(sending::isEmpty);
  }

  /** Takes back the bytes of a message from another node, of which nothing is read any more. */
  public void recycle(In message) {
    buffers.recycle(message);
  }

  /** Sends a message, and returns the ticket for {@link #awaitReply}. */
  public int ask(int to, Kind kind, Out body) {
    int ticket = tickets.incrementAndGet();
    send(to, kind, ticket, body);
    return ticket;
  }

  public In awaitReply(int ticket) {
    await(() -> replies.containsKey(ticket));
    return Objects.requireNonNull(replies.remove(ticket));
  }

  public void reply(Letter question, Out body) {
    reply(question, Kind.REPLY, body);
  }

  /** Sends a reply of another kind, whose handler ends with {@link #takeReply}. */
  public void reply(Letter question, Kind kind, Out body) {
    send(question.sender(), kind, question.ticket(), body);
  }

  /** Hands the rest of a reply to the thread that waits for it. */
  public void takeReply(Letter reply) {
    replies.put(reply.ticket(), reply.body());
  }

  /** Handles messages until a condition holds. */
  public void await(BooleanSupplier condition) {
    if (condition.getAsBoolean()) {
      return;
    }
    boolean interrupted = false;
    waiters.incrementAndGet();
    try {
      for (long since = System.nanoTime(); !condition.getAsBoolean(); ) {
        if (handleOne()) {
          since = System.nanoTime();
        } else {
          interrupted |= Thread.interrupted();
          pause(since, YIELD_NANOS, LONGEST_NAP);
        }
      }
    } finally {
      waiters.decrementAndGet();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void pause(long since, long yielding, long longestNap) {
    long now = System.nanoTime();
    long idle = now - since;
    if (idle < SPIN_NANOS) {
      Thread.onSpinWait();
    } else if (idle < yielding && now - crowdedUntil >= 0) {
      Thread.yield();
      // Beside a thread that computes, each yield costs a whole time slice, and a nap does not.
      long lost = System.nanoTime() - now;
      if (lost > SLICE_NANOS) {
        crowdedUntil = now + 4 * Math.min(lost, YIELD_NANOS);
      }
    } else {
      LockSupport.parkNanos(Math.clamp(idle / 16, SHORTEST_NAP, longestNap));
    }
  }

  /** Serves other nodes, and does a chore between looks, until the post is closed. */
  public void clerk(Runnable chore) {
    while (!closed) {
      if (waiters.get() > 0 || !handleOne()) {
        // Each look takes a processor from the program, so it looks seldom unless it is needed.
        pause(lastAsked, CLERK_YIELD_NANOS, CLERK_LONGEST_NAP);
      }
      chore.run();
    }
  }

  private boolean handleOne() {
    if (!handling.tryLock()) {
      return false;
    }
    try {
      while (!sending.isEmpty() && sending.element().request.test()) {
        buffers.recycle(sending.remove().message);
      }
      Message message = comm.tryMatchedProbe(Mpi.ANY_SOURCE, 0).orElse(null);
      if (message == null) {
        return false;
      }
      int length = (int) message.status().bytes();
      byte[] bytes = buffers.bytes(length);
      int sender = message.receive(Buf.of(bytes)).source();
      In in = new In(bytes, 0, length);
      Kind kind = in.getEnum(KINDS);
      if (kind.timed && waiters.get() == 0) {
        lastAsked = System.nanoTime();
      }
      deliver(new Letter(kind, sender, in.getLong(), in.getInt(), in));
      return true;
    } finally {
      handling.unlock();
    }
  }

  private void deliver(Letter letter) {
    if (letter.kind().timed && letter.epoch() > epoch) {
      early.add(letter);
    } else {
      Objects.requireNonNull(handlers.get(letter.kind())).accept(letter);
    }
  }

  /** Returns how far this node has come. */
  public long epoch() {
    return epoch;
  }

  /** Moves on, and handles the messages that waited for it. */
  public void advanceTo(long next) {
    handling.lock();
    try {
      epoch = next;
      if (!early.isEmpty()) {
        List<Letter> waiting = List.copyOf(early);
        early.clear();
        waiting.forEach(this::deliver);
      }
    } finally {
      handling.unlock();
    }
  }

  /** Ends the whole job, since going on could give a wrong result. */
  public RuntimeException refuse(String why) {
    return abort(1, "cannot run across nodes: " + why);
  }

  /** Ends the whole job. */
  public RuntimeException abort(int status, String why) {
    System.out.flush();
    return comm.abort(status, why);
  }

  /** Serves other nodes until all have closed their posts. */
  public void close() {
    // A synchronous message comes after all others of its sender, so none is left over.
    for (int other = 0; other < nodes; other++) {
      Out nothing = new Out().putEnum(Kind.REPLY).putLong(0).putInt(0);
      Buf<byte[]> last = Buf.of(nothing.array()).slice(0, nothing.size());
      sending.add(new Sending(comm.async().sendSynchronous(last, other, 0), nothing));
    }
    awaitSent();
    Request all = comm.async().barrier();
    await(all::isComplete);
    all.await();
    stop();
  }

  /** Lets the clerk go. */
  public void stop() {
    closed = true;
  }
}
