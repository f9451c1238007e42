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
  private static final int LETTERS = 0;

  /** A letter of up to so many bytes leaves at once, unless its receiver is far behind. */
  private static final int SHORT = 16 << 10;

  public final int node;
  public final int nodes;
  public final Stats stats = new Stats();
  public final Freight freight;

  private final Comm comm;
  private final Map<Kind, Consumer<Letter>> handlers = new EnumMap<>(Kind.class);
  private final ReentrantLock handling = new ReentrantLock();
  private final List<Letter> early = new ArrayList<>();
  private final Queue<Request> sending = new ConcurrentLinkedQueue<>();
  private final Patience ofWaiters = new Patience(3_000_000, 1_000_000);

  /** Each look takes a processor from the program, so it looks seldom unless it is needed. */
  private final Patience ofClerk = new Patience(100_000, 20_000_000);

  private final Map<Integer, In> replies = new ConcurrentHashMap<>();
  private final AtomicInteger tickets = new AtomicInteger();
  private final AtomicInteger waiters = new AtomicInteger();
  private volatile long epoch;
  private volatile long lastAsked = System.nanoTime();
  private volatile boolean closed;

  /** Takes over a communicator. */
  public Post(Comm comm) {
    this.comm = comm;
    node = comm.rank();
    nodes = comm.size();
    freight = new Freight(comm, this);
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
    finishLater(comm.async().send(begin(kind, ticket).append(body).bytes(), to, LETTERS));
  }

  /** Begins a message for {@link #sendToAll}. */
  public Out begin(Kind kind) {
    return begin(kind, 0);
  }

  private Out begin(Kind kind, int ticket) {
    return new Out().putEnum(kind).putLong(epoch).putInt(ticket);
  }

  /** Sends all other nodes a message from {@link #begin}. No handler may, since it can wait. */
  public void sendToAll(Out message) {
    Buf<byte[]> bytes = message.bytes();
    for (int step = 1; step < nodes; step++) {
      int to = (node + step) % nodes;
      if (message.size() <= SHORT) {
        // Unlike a request, this leaves MPI's helper thread asleep.
        comm.send(bytes, to, LETTERS);
      } else {
        finishLater(comm.async().send(bytes, to, LETTERS));
      }
    }
  }

  void finishLater(Request send) {
    if (!send.test()) {
      sending.add(send);
    }
  }

  /** Waits until all messages have left. A long one would crawl while this node computes. */
  public void awaitSent() {
    if (!sending.isEmpty()) {
      await(sending::isEmpty);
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
      long since = 0;
      boolean idle = false;
      do {
        if (handleOne()) {
          idle = false;
        } else {
          since = idle ? since : System.nanoTime();
          idle = true;
          interrupted |= Thread.interrupted();
          ofWaiters.pause(since);
        }
      } while (!condition.getAsBoolean());
    } finally {
      waiters.decrementAndGet();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Serves other nodes, and does a chore between looks, until the post is closed. */
  public void clerk(Runnable chore) {
    while (!closed) {
      if (waiters.get() > 0 || !handleOne()) {
        ofClerk.pause(lastAsked);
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
      Message message = comm.tryMatchedProbe(Mpi.ANY_SOURCE, LETTERS).orElse(null);
      if (message == null) {
        return false;
      }
      byte[] bytes = new byte[(int) message.status().bytes()];
      int sender = message.receive(Buf.of(bytes)).source();
      In in = new In(bytes, 0, bytes.length);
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
      finishLater(comm.async().sendSynchronous(begin(Kind.REPLY).bytes(), other, LETTERS));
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
