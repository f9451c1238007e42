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

  private static final Kind[] KINDS = Kind.values();
  private static final long SPIN_NANOS = 3_000;
  private static final long YIELD_NANOS = 3_000_000;
  private static final long CLERK_YIELD_NANOS = 100_000;
  private static final long SHORTEST_NAP = 50_000;
  private static final long LONGEST_NAP = 1_000_000;

  public final int node;
  public final int nodes;
  public final Stats stats = new Stats();

  private final Comm comm;
  private final Map<Kind, Consumer<Letter>> handlers = new EnumMap<>(Kind.class);
  private final ReentrantLock handling = new ReentrantLock();
  private final List<Letter> early = new ArrayList<>();
  private final Queue<Request> sending = new ConcurrentLinkedQueue<>();
  private final Map<Integer, In> replies = new ConcurrentHashMap<>();
  private final AtomicInteger tickets = new AtomicInteger();
  private final AtomicInteger waiters = new AtomicInteger();
  private volatile long epoch;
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
    Out whole = new Out().putEnum(kind).putLong(epoch).putInt(ticket).append(body);
    Request request = comm.async().send(Buf.of(whole.array()).slice(0, whole.size()), to, 0);
    if (!request.test()) {
      sending.add(request);
    }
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
          pause(System.nanoTime() - since, YIELD_NANOS);
        }
      }
    } finally {
      waiters.decrementAndGet();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void pause(long idle, long yielding) {
    if (idle < SPIN_NANOS) {
      Thread.onSpinWait();
    } else if (idle < yielding) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(Math.clamp(idle / 16, SHORTEST_NAP, LONGEST_NAP));
    }
  }

  /** Serves other nodes, and does a chore between looks, until the post is closed. */
  public void clerk(Runnable chore) {
    for (long since = System.nanoTime(); !closed; ) {
      if (waiters.get() == 0 && handleOne()) {
        since = System.nanoTime();
      } else {
        pause(System.nanoTime() - since, CLERK_YIELD_NANOS);
      }
      chore.run();
    }
  }

  private boolean handleOne() {
    if (!handling.tryLock()) {
      return false;
    }
    try {
      while (!sending.isEmpty() && sending.element().test()) {
        sending.remove();
      }
      Message message = comm.tryMatchedProbe(Mpi.ANY_SOURCE, 0).orElse(null);
      if (message == null) {
        return false;
      }
      byte[] bytes = new byte[(int) message.status().bytes()];
      int sender = message.receive(Buf.of(bytes)).source();
      In in = new In(bytes, 0, bytes.length);
      deliver(new Letter(in.getEnum(KINDS), sender, in.getLong(), in.getInt(), in));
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
    await(sending::isEmpty);
    // A synchronous message comes after all others of its sender, so none is left over.
    List<Request> farewells = new ArrayList<>();
    for (int other = 0; other < nodes; other++) {
      Out nothing = new Out().putEnum(Kind.REPLY).putLong(0).putInt(0);
      Buf<byte[]> last = Buf.of(nothing.array()).slice(0, nothing.size());
      farewells.add(comm.async().sendSynchronous(last, other, 0));
    }
    sending.addAll(farewells);
    await(sending::isEmpty);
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
