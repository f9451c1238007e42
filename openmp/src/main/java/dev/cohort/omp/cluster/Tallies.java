package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.runtime.Reduction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * {@code critical} and {@code atomic} by a collective. Each node updates its own copies, under a
 * lock of its own, and all nodes exchange their tallies once in each interval.
 *
 * <p>That is normally at the barrier. But a thread that takes any distributed lock might see an
 * unfinished total, so it has the nodes exchange at once, and all use that lock until the barrier.
 */
final class Tallies {
  /** A variable as the program names it. */
  private record Place(Object holder, Class<?> declarer, @Nullable String field, int index) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Place place
          && holder == place.holder
          && index == place.index
          && declarer == place.declarer
          && Objects.equals(field, place.field);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(holder) + 31 * (index + Objects.hashCode(field));
    }
  }

  private record Entry(Cells cells, Tally tally) {}

  /** One interval's exchange. */
  private final class Round {
    final AtomicReferenceArray<@Nullable In> parts = new AtomicReferenceArray<>(post.nodes);
    volatile boolean early;

    void clear() {
      for (int node = 0; node < post.nodes; node++) {
        parts.setRelease(node, null);
      }
      early = false;
    }

    boolean isComplete() {
      for (int node = 0; node < post.nodes; node++) {
        if (parts.get(node) == null) {
          return false;
        }
      }
      return true;
    }
  }

  /** Held through each body. It comes before the memory's lock. */
  final ReentrantLock lock = new ReentrantLock();

  private final Memory memory;
  private final Post post;
  private final Totals totals;
  private final Map<Place, Entry> updated = new HashMap<>();
  private final Map<Place, Entry> consulted = new HashMap<>();

  /** By interval, in a ring. No node is more than two ahead, as after a join and a fork. */
  private final Round[] rounds = new Round[4];

  /** Whether this interval's tallies are still to be added up. */
  private volatile boolean open;

  private volatile Round round;
  private boolean sent;
  private long factor;

  Tallies(Memory memory, Runnable wakeClerk) {
    this.memory = memory;
    post = memory.post;
    totals = new Totals(memory);
    Arrays.setAll(rounds, _ -> new Round());
    round = rounds[0];
    post.handle(
        Kind.TALLY,
        letter -> {
          receive(letter.sender(), letter.epoch(), letter.body()).early = true;
          wakeClerk.run();
        });
  }

  private Round roundOf(long interval) {
    return rounds[(int) interval & (rounds.length - 1)];
  }

  private Round receive(int sender, long epoch, In part) {
    Round of = roundOf(epoch / 2);
    of.parts.setRelease(sender, part);
    return of;
  }

  /** Begins an interval. */
  void begin(boolean enabled) {
    roundOf(memory.interval() - 1).clear();
    round = roundOf(memory.interval());
    sent = false;
    open = enabled;
  }

  /** Begins a body and returns true, unless it must take the distributed lock. */
  boolean enter() {
    if (!open || round.early) {
      return false;
    }
    lock.lock();
    if (!open) {
      lock.unlock();
    }
    return lock.isHeldByCurrentThread();
  }

  /** Ends a body and returns true, if {@link #enter} began it. */
  boolean leave() {
    boolean entered = lock.isHeldByCurrentThread();
    if (entered) {
      lock.unlock();
    }
    return entered;
  }

  void factor(long bits) {
    if (lock.isHeldByCurrentThread()) {
      factor = bits;
    }
  }

  /** Comes before a body updates a variable, or reads it if there is no operator. */
  void touch(
      Object holder, Class<?> declarer, @Nullable String field, int index, @Nullable Reduction op) {
    if (!lock.isHeldByCurrentThread()) {
      return;
    }
    Place place = new Place(holder, declarer, field, index);
    if (op == null) {
      consulted.computeIfAbsent(place, this::entryFor);
      return;
    }
    Entry known = updated.get(place);
    if (known == null) {
      Entry entry = entryFor(place);
      if (entry != null) {
        entry.tally.operator = op;
        entry.tally.before = entry.cells.bits(entry.tally.cell);
        entry.tally.factor = factor;
        updated.put(place, entry);
      }
    } else if (known.tally.operator != op) {
      known.tally.operator = null;
    } else if (op == Reduction.PRODUCT) {
      known.tally.multiply(known.cells.type(known.tally.cell), factor);
    }
  }

  /** Returns null if the variable is this node's alone. */
  private @Nullable Entry entryFor(Place place) {
    return memory.compute(
        () -> {
          Cells cells = memory.replicas.cellsOf(place.holder);
          if (cells == null) {
            return null;
          }
          int cell =
              place.field == null
                  ? place.index
                  : memory.replicas.cellOf(place.holder, place.declarer, place.field);
          return new Entry(cells, new Tally(post.node, cells.id(), cell));
        });
  }

  /** Adds this node's tallies to a barrier's message, unless they have gone. */
  void addTo(Out message) {
    message.putBoolean(open && !sent);
    if (open && !sent) {
      message.putPart(take());
    }
  }

  /** Reads what {@link #addTo} added. Any thread may. */
  void readFrom(Post.Letter letter) {
    if (letter.body().getBoolean()) {
      receive(letter.sender(), letter.epoch(), letter.body().getPart());
    }
  }

  private Out take() {
    Out tallies = new Out();
    for (Entry each : updated.values()) {
      Tally tally = each.tally;
      tally.after = each.cells.bits(tally.cell);
      tally.atHome = each.cells.isHome(tally.cell);
      each.cells.remember(tally.cell, tally.after);
      tally.write(tallies);
    }
    for (Entry each : consulted.values()) {
      each.tally.onlyReads = true;
      each.tally.write(tallies);
    }
    updated.clear();
    consulted.clear();
    sent = true;
    round.parts.setRelease(post.node, tallies.read());
    return tallies;
  }

  /** Has all nodes add up their tallies now, if they have not. */
  void settle() {
    if (!open) {
      return;
    }
    lock.lock();
    try {
      if (open) {
        round.early = true;
        Out tallies = sent ? null : memory.compute(this::take);
        for (int other = 0; tallies != null && other < post.nodes; other++) {
          if (other != post.node) {
            post.send(other, Kind.TALLY, tallies);
          }
        }
        post.await(round::isComplete);
        memory.run(() -> addUp(true));
        post.advanceTo(post.epoch() + 1);
        open = false;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Is {@link #settle}, if another node waits for that in this interval. */
  void settleIfAsked() {
    if (isAsked() && lock.tryLock()) {
      try {
        if (isAsked()) {
          settle();
        }
      } finally {
        lock.unlock();
      }
    }
  }

  /** Returns whether another node waits for this one to {@link #settle}. */
  boolean isAsked() {
    return open && round.early;
  }

  /** At a barrier, once the pages are settled: adds up the tallies, if that is still to do. */
  void finish() {
    if (open) {
      addUp(false);
    }
  }

  private void addUp(boolean early) {
    for (int node = 0; node < post.nodes; node++) {
      In part = round.parts.get(node);
      if (part != null) {
        totals.add(node, part);
      }
    }
    totals.store(early);
  }
}
