package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.In;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Adds up the {@link Tallies} of all nodes, each of which comes to the same bits. */
final class Totals {
  private final Memory memory;
  private final List<Tally> all = new ArrayList<>();

  Totals(Memory memory) {
    this.memory = memory;
  }

  /** Reads the next node's part. */
  void add(int node, In part) {
    while (part.hasMore()) {
      all.add(Tally.read(node, part));
    }
  }

  /** Stores the totals, at a barrier or else early, while the node's threads are running. */
  void store(boolean early) {
    if (all.isEmpty()) {
      return;
    }
    all.sort(null);
    List<Tally> ofWholeArray = List.of();
    for (int first = 0, end = 0; first < all.size(); first = end) {
      Tally one = all.get(first);
      while (end < all.size() && one.compareTo(all.get(end)) == 0) {
        end++;
      }
      List<Tally> ofCell = all.subList(first, end);
      if (one.cell < 0) {
        ofWholeArray = ofCell;
      } else {
        boolean consulted = !ofWholeArray.isEmpty() && ofWholeArray.getFirst().holder == one.holder;
        store(ofCell, consulted ? ofWholeArray : List.of(), early);
      }
    }
    all.clear();
  }

  private void store(List<Tally> ofCell, List<Tally> ofWholeArray, boolean early) {
    Tally start = null;
    int updaters = 0;
    for (Tally each : ofCell) {
      if (!each.onlyReads) {
        updaters++;
        // The others may have started from a copy that had some of the home's updates.
        start = start == null || each.atHome ? each : start;
      }
    }
    if (start == null) {
      return;
    }
    Cells cells = Objects.requireNonNull(memory.replicas.cellsWithId(start.holder));
    for (Tally reader : ofWholeArray) {
      requireUnseen(cells, start, updaters, reader);
    }
    long total = start.after;
    for (Tally each : ofCell) {
      if (each.onlyReads) {
        requireUnseen(cells, start, updaters, each);
      } else if (each != start) {
        if (each.operator == null || each.operator != start.operator) {
          throw refusal(cells.name(start.cell), "with different operators");
        }
        total = each.addTo(total, cells.type(start.cell));
      }
    }
    // A variable that only this node updates may be in use by one of its threads.
    if (!early || updaters > 1 || start.node != memory.post.node) {
      cells.store(start.cell, total);
      cells.remember(start.cell, total);
    }
  }

  private void requireUnseen(Cells cells, Tally update, int updaters, Tally reader) {
    if (updaters > 1 || reader.node != update.node) {
      throw refusal(cells.name(update.cell), "while another such body reads it or its array");
    }
  }

  private RuntimeException refusal(String variable, String how) {
    return memory.post.refuse(
        "critical or atomic bodies update %s %s; put a barrier between them, or run with -D%s=false"
            .formatted(variable, how, Node.COLLECTIVES));
  }
}
