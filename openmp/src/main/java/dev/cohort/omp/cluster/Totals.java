package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up the {@link Tallies} of all nodes, each of which comes to the same bits. */
final class Totals {
  /** A variable as the nodes know it. An index of -1 is all of an array. */
  record Cell(Cells cells, int index) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Cell cell && cells.id() == cell.cells.id() && index == cell.index;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(cells.id()) + 31 * index;
    }

    /** Adds what this node has done to the variable, which with no tally is to read it. */
    void write(Out part, @Nullable Tally tally) {
      part.putLong(cells.id()).putInt(index).putBoolean(tally != null);
      if (tally != null) {
        tally.write(part);
      }
    }
  }

  private final Memory memory;
  private final Map<Cell, List<Tally>> updates = new HashMap<>();
  private final Map<Cell, Set<Integer>> readers = new HashMap<>();

  Totals(Memory memory) {
    this.memory = memory;
  }

  /** Reads the next node's part. */
  void add(int node, In part) {
    while (part.hasMore()) {
      Cells cells = Objects.requireNonNull(memory.replicas.cellsWithId(part.getLong()));
      Cell cell = new Cell(cells, part.getInt());
      if (part.getBoolean()) {
        updates.computeIfAbsent(cell, _ -> new ArrayList<>()).add(Tally.read(node, part));
      } else {
        readers.computeIfAbsent(cell, _ -> new HashSet<>()).add(node);
      }
    }
  }

  /** Stores the totals, at a barrier or else early, while the node's threads are running. */
  void store(boolean early) {
    for (Map.Entry<Cell, List<Tally>> update : updates.entrySet()) {
      Cell cell = update.getKey();
      List<Tally> tallies = update.getValue();
      if (!readers.isEmpty()) {
        requireUnseen(cell, tallies, readers.get(cell));
        requireUnseen(cell, tallies, readers.get(new Cell(cell.cells, -1)));
      }
      // A variable that only this node updates may be in use by one of its threads.
      if (!early || tallies.size() > 1 || tallies.getFirst().node != memory.post.node) {
        long total = total(cell, tallies);
        cell.cells.store(cell.index, total);
        cell.cells.remember(cell.index, total);
      }
    }
  }

  private long total(Cell cell, List<Tally> tallies) {
    // The others may have started from a copy that had some of the home's updates.
    Tally first = tallies.getFirst();
    for (Tally each : tallies) {
      first = each.atHome ? each : first;
    }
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
    return memory.post.refuse(
        "critical or atomic bodies update "
            + cell.cells.name(cell.index)
            + " "
            + how
            + "; put a barrier between them, or run with -D"
            + Node.COLLECTIVES
            + "=false");
  }
}
