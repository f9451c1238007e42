package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.runtime.Reduction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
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

  /** A variable as the nodes know it. An index of -1 is all of an array. */
  private record Cell(Cells cells, int index) {}

  private record Updated(Cell cell, Tally tally) {}

  /** One interval's exchange. */
  private static final class Round {
    final Map<Integer, In> parts = new ConcurrentHashMap<>();
    volatile boolean early;

    boolean hasTallies() {
      for (In part : parts.values()) {
        if (part.hasMore()) {
          return true;
        }
      }
      return false;
    }
  }

  /** Held through each body. It comes before the memory's lock. */
  final ReentrantLock lock = new ReentrantLock();

  private final Memory memory;
  private final Post post;
  private final Map<Place, Updated> updated = new HashMap<>();
  private final Map<Place, Cell> consulted = new HashMap<>();
  private final Map<Long, Round> rounds = new ConcurrentHashMap<>();

  /** Whether this interval's tallies are still to be added up. */
  private volatile boolean open;

  private volatile Round round = new Round();
  private boolean sent;
  private long factor;

  Tallies(Memory memory, Runnable wakeClerk) {
    this.memory = memory;
    post = memory.post;
    post.handle(
        Kind.TALLY,
        letter -> {
          receive(letter.sender(), letter.epoch(), letter.body()).early = true;
          wakeClerk.run();
        });
  }

  private Round roundOf(long interval) {
    return rounds.computeIfAbsent(interval, _ -> new Round());
  }

  private Round receive(int sender, long epoch, In part) {
    Round of = roundOf(epoch / 2);
    of.parts.put(sender, part);
    return of;
  }

  /** Begins an interval. */
  void begin(boolean enabled) {
    rounds.remove(memory.interval() - 1);
    round = enabled ? roundOf(memory.interval()) : new Round();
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
      consulted.computeIfAbsent(place, this::cellOf);
      return;
    }
    Updated known = updated.get(place);
    Cell cell = known == null ? cellOf(place) : known.cell;
    if (known == null && cell != null) {
      Tally tally = new Tally(post.node, op);
      tally.before = cell.cells.bits(cell.index);
      tally.factor = factor;
      updated.put(place, new Updated(cell, tally));
    } else if (known != null && known.tally.operator != op) {
      known.tally.operator = null;
    } else if (known != null && op == Reduction.PRODUCT) {
      known.tally.multiply(known.cell.cells.type(known.cell.index), factor);
    }
  }

  private @Nullable Cell cellOf(Place place) {
    return memory.compute(
        () -> {
          Cells cells = memory.replicas.cellsOf(place.holder);
          if (cells == null || place.field == null) {
            return cells == null ? null : new Cell(cells, place.index);
          }
          return new Cell(cells, memory.replicas.cellOf(place.holder, place.declarer, place.field));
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
    for (Updated each : updated.values()) {
      Cells cells = each.cell.cells;
      each.tally.after = cells.bits(each.cell.index);
      each.tally.atHome = cells.isHome(each.cell.index);
      cells.remember(each.cell.index, each.tally.after);
      each.tally.write(tallies.putLong(cells.id()).putInt(each.cell.index).putBoolean(true));
    }
    for (Cell each : consulted.values()) {
      tallies.putLong(each.cells.id()).putInt(each.index).putBoolean(false);
    }
    updated.clear();
    consulted.clear();
    sent = true;
    round.parts.put(post.node, tallies.read());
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
        post.await(() -> round.parts.size() == post.nodes);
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

  /** Returns whether the tallies of this interval were added up before its barrier. */
  boolean wereEarly() {
    return round.early;
  }

  /** At a barrier, once the pages are settled: adds up the tallies, if that is still to do. */
  void finish() {
    if (open && round.hasTallies()) {
      addUp(false);
    }
  }

  private void addUp(boolean early) {
    Map<Cell, List<Tally>> updates = new HashMap<>();
    Map<Cell, Set<Integer>> readers = new HashMap<>();
    new TreeMap<>(round.parts)
        .forEach(
            (node, in) -> {
              while (in.hasMore()) {
                Cells cells = Objects.requireNonNull(memory.replicas.cellsWithId(in.getLong()));
                Cell cell = new Cell(cells, in.getInt());
                if (in.getBoolean()) {
                  updates.computeIfAbsent(cell, _ -> new ArrayList<>()).add(Tally.read(node, in));
                } else {
                  readers.computeIfAbsent(cell, _ -> new HashSet<>()).add(node);
                }
              }
            });
    updates.forEach(
        (cell, tallies) -> {
          requireUnseen(cell, tallies, readers.get(cell));
          requireUnseen(cell, tallies, readers.get(new Cell(cell.cells, -1)));
          // A variable that only this node updates may be in use by one of its threads.
          if (!early || tallies.size() > 1 || tallies.getFirst().node != post.node) {
            long total = total(cell, tallies);
            cell.cells.store(cell.index, total);
            cell.cells.remember(cell.index, total);
          }
        });
  }

  private long total(Cell cell, List<Tally> tallies) {
    // The others may have started from a copy that had some of the home's updates.
    Tally first = tallies.stream().filter(each -> each.atHome).findAny().orElse(tallies.getFirst());
    long total = first.after;
    for (Tally each : tallies) {
      if (each != first) {
        if (each.operator == null || each.operator != first.operator) {
          throw refusal(cell, "with different operators");
        }
        total = each.addTo(total, cell.cells.type(cell.index));
      }
    }
    return total;
  }

  private void requireUnseen(Cell cell, List<Tally> tallies, @Nullable Set<Integer> readers) {
    if (readers != null
        && (tallies.size() > 1 || !readers.equals(Set.of(tallies.getFirst().node)))) {
      throw refusal(cell, "while another such body reads it or its array");
    }
  }

  private RuntimeException refusal(Cell cell, String how) {
    return post.refuse(
        "critical or atomic bodies update "
            + cell.cells.name(cell.index)
            + " "
            + how
            + "; put a barrier between them, or run with -D"
            + Node.COLLECTIVES
            + "=false");
  }
}
