package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Post.Letter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The master's book of locks, turns and counters. It logs every release in one order, and a grant
 * carries those that its node has not had. So whatever happened before a release reaches the next
 * holder, through any chain of locks.
 */
final class Manager {
  /** What a node asks. Each request has a name, a number, and what it releases. */
  enum Request {
    LOCK,
    TRY_LOCK,
    UNLOCK,
    AWAIT_TURN,
    PASS_TURN,
    COUNT,
    FLUSH,
    /** Asks for the log up to a length, at a barrier. */
    CATCH_UP,
    /** A thread has failed, so no wait may go on. */
    CANCEL
  }

  /** How a wait ends. */
  enum Answer {
    GRANTED,
    BUSY,
    CANCELLED
  }

  private static final Request[] REQUESTS = Request.values();

  private record Release(int node, Out news) {}

  private record Turn(String loop, long iteration) {}

  private record CatchUp(Letter letter, long length) {}

  private final Post post;

  /** For each lock that is held, those who wait for it. */
  private final Map<String, Queue<Letter>> locks = new HashMap<>();

  /** For each loop, its next chunk or the iteration whose turn it is. */
  private final Map<String, Long> numbers = new HashMap<>();

  private final Map<Turn, Letter> turns = new HashMap<>();
  private final List<CatchUp> catchUps = new ArrayList<>();
  private final List<Release> log = new ArrayList<>();

  /** For each node, how much of the log it has had. */
  private final long[] had;

  private long interval;
  private long dropped;
  private boolean cancelled;

  private Manager(Post post) {
    this.post = post;
    had = new long[post.nodes];
  }

  /** Has a new manager handle a node's requests. */
  static void serve(Post post) {
    post.handle(Kind.MANAGE, new Manager(post)::handle);
  }

  private void handle(Letter letter) {
    if (letter.epoch() / 2 > interval) {
      // All nodes have passed a barrier.
      interval = letter.epoch() / 2;
      numbers.clear();
      cancelled = false;
    }
    In in = letter.body();
    Request request = in.getEnum(REQUESTS);
    String name = in.getString();
    long number = in.getLong();
    byte[] news = in.getBytes();
    if (news.length > 0) {
      Out entry = new Out().putInt(letter.sender()).putBytes(news);
      log.add(new Release(letter.sender(), entry));
    }
    switch (request) {
      case LOCK, TRY_LOCK -> lock(letter, name, request == Request.LOCK);
      case UNLOCK -> unlock(name);
      case AWAIT_TURN -> awaitTurn(letter, new Turn(name, number));
      case PASS_TURN -> passTurn(new Turn(name, number));
      case COUNT -> post.reply(letter, new Out().putLong(numbers.merge(name, 1L, Long::sum) - 1));
      case FLUSH -> answer(letter, cancelled ? Answer.CANCELLED : Answer.GRANTED, length());
      case CATCH_UP -> catchUps.add(new CatchUp(letter, number));
      case CANCEL -> cancel();
    }
    for (CatchUp each : List.copyOf(catchUps)) {
      if (each.length <= length()) {
        catchUps.remove(each);
        answer(each.letter, Answer.GRANTED, each.length);
      }
    }
  }

  private void lock(Letter letter, String name, boolean waits) {
    Queue<Letter> waiting = locks.get(name);
    if (cancelled) {
      answer(letter, Answer.CANCELLED, 0);
    } else if (waiting == null) {
      locks.put(name, new ArrayDeque<>());
      answer(letter, Answer.GRANTED, length());
    } else if (waits) {
      waiting.add(letter);
    } else {
      answer(letter, Answer.BUSY, 0);
    }
  }

  private void unlock(String name) {
    Queue<Letter> waiting = locks.get(name);
    if (waiting == null || waiting.isEmpty()) {
      locks.remove(name);
    } else {
      answer(waiting.remove(), Answer.GRANTED, length());
    }
  }

  private void awaitTurn(Letter letter, Turn turn) {
    if (cancelled) {
      answer(letter, Answer.CANCELLED, 0);
    } else if (numbers.getOrDefault(turn.loop, 0L) == turn.iteration) {
      answer(letter, Answer.GRANTED, length());
    } else {
      turns.put(turn, letter);
    }
  }

  private void passTurn(Turn turn) {
    numbers.put(turn.loop, turn.iteration);
    Letter next = turns.remove(turn);
    if (next != null) {
      answer(next, Answer.GRANTED, length());
    }
  }

  private void cancel() {
    cancelled = true;
    List<Letter> waiting = new ArrayList<>(turns.values());
    turns.clear();
    for (Queue<Letter> queue : locks.values()) {
      waiting.addAll(queue);
      queue.clear();
    }
    waiting.forEach(letter -> answer(letter, Answer.CANCELLED, 0));
  }

  private long length() {
    return dropped + log.size();
  }

  /** Ends a wait, with the other nodes' releases up to a length of the log. */
  private void answer(Letter letter, Answer answer, long length) {
    int node = letter.sender();
    Out news = new Out();
    for (; had[node] < length; had[node]++) {
      Release release = log.get((int) (had[node] - dropped));
      if (release.node != node) {
        news.append(release.news);
      }
    }
    post.reply(letter, Kind.GRANT, new Out().putPart(news).putEnum(answer));
    trim();
  }

  private void trim() {
    for (int node = 0; node < had.length; node++) {
      while (had[node] < length() && log.get((int) (had[node] - dropped)).node == node) {
        had[node]++;
      }
    }
    int known = (int) (Arrays.stream(had).min().orElseThrow() - dropped);
    if (2 * known > log.size()) {
      log.subList(0, known).clear();
      dropped += known;
    }
  }
}
