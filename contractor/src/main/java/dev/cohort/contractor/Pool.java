package dev.cohort.contractor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Session;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.contractor.wire.Unreachable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Named queues of messages, which clients and jobs on any node can use. A queue exists as soon as
 * it is named. Each message is received once, and those of one thread in the order sent.
 */
public final class Pool {
  /** The name of the pool that every node has, and that outlasts its jobs. */
  public static final String WELL_KNOWN = "requests";

  private static final long POLL_MILLIS = 1000;
  private static final Duration SENDERS_PATIENCE = Duration.ofMinutes(1);
  private static final int LONGEST_NAME = 255;

  /** The pool knows a repeated request by its caller and number. A thread borrows one for each. */
  private record Caller(long name, AtomicLong requests) {}

  private static final Deque<Caller> IDLE = new ArrayDeque<>();

  private final Session session;
  private final String name;
  private final String node;
  private final String ssh;
  private final String sender;

  Pool(Session session, String address, String defaultNode, String ssh, String sender) {
    String[] parts = address.split("@", 2);
    this.session = session;
    this.name = parts[0];
    this.node = parts.length == 2 ? parts[1] : defaultNode;
    this.ssh = ssh;
    this.sender = sender;
  }

  /** Returns what leads to this pool from any node. */
  public String address() {
    return name + "@" + (node.isEmpty() ? Home.hostName() : node);
  }

  /**
   * Stores a message, and waits for no receiver.
   *
   * @throws ContractorException if the pool is full or has gone, or its node is out of reach for a
   *     minute
   */
  public void send(String queue, byte[] body) {
    Message message = new Message(Request.checked(body, "a message"), sender);
    var _ = post(queue, message, 0, SENDERS_PATIENCE, true);
  }

  /** Sends a text, as UTF-8. */
  public void send(String queue, String text) {
    send(queue, text.getBytes(UTF_8));
  }

  /**
   * Takes a queue's oldest message, and waits for as long as there is none.
   *
   * @throws ContractorException if the pool has gone with its job
   */
  public Message receive(String queue) throws InterruptedException {
    return receive(queue, Duration.ofDays(365_000)).orElseThrow();
  }

  /** The same, but it gives up after some time, and throws if the pool is then out of reach. */
  public Optional<Message> receive(String queue, Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    for (boolean isFirst = true, isLast = false; !isLast; isFirst = false) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Duration left = limit.minusNanos(System.nanoTime() - start);
      isLast = !left.isPositive();
      long wait = Math.clamp(TimeUnit.MILLISECONDS.convert(left), 0, POLL_MILLIS);
      try {
        Message message = post(queue, null, wait, left, isFirst);
        if (message != null) {
          return Optional.of(message);
        }
      } catch (Unreachable e) {
        if (!Thread.currentThread().isInterrupted()) {
          throw e;
        }
        isLast = false;
      }
    }
    return Optional.empty();
  }

  private @Nullable Message post(
      String queue, @Nullable Message message, long waitMillis, Duration patience, boolean isNew) {
    if (queue.length() > LONGEST_NAME) {
      throw new ContractorException("a queue's name has at most " + LONGEST_NAME + " characters");
    }
    Caller caller = borrow();
    long number = caller.requests.incrementAndGet();
    var post = new Request.Post(name, node, ssh, queue, caller.name, number, message, waitMillis);
    try {
      for (long start = System.nanoTime(); ; Threads.pause(POLL_MILLIS / 4)) {
        try {
          return session.ask(post, isNew).message();
        } catch (Unreachable e) {
          boolean isLate = patience.minusNanos(System.nanoTime() - start).isNegative();
          if (isLate || Thread.currentThread().isInterrupted()) {
            throw e;
          }
        }
      }
    } finally {
      synchronized (IDLE) {
        IDLE.push(caller);
      }
    }
  }

  private static Caller borrow() {
    synchronized (IDLE) {
      return IDLE.isEmpty()
          ? new Caller(ThreadLocalRandom.current().nextLong(), new AtomicLong())
          : IDLE.pop();
    }
  }
}
