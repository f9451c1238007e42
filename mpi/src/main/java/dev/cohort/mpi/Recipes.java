package dev.cohort.mpi;

import dev.cohort.mpi.plan.Placement;
import org.jspecify.annotations.Nullable;

/** A communicator's recent collective calls. The user orders those, so it needs no lock. */
final class Recipes {
  private static final int SETS_BITS = 5;
  private static final int WAYS = 8;

  private @Nullable Recipe[] table = {};
  private int victim;
  private @Nullable Placement placement;

  Recipe of(Collecting call) {
    Recipe known = find(call);
    return known != null ? known : add(call);
  }

  @Nullable Recipe find(Collecting call) {
    int first = firstSlot(call);
    for (int slot = first; slot < first + WAYS && slot < table.length; slot++) {
      Recipe known = table[slot];
      if (known == null || known.fits(call)) {
        return known;
      }
    }
    return null;
  }

  /** Returns the hosts of the communicator that has these. */
  Placement placement(Comm comm) {
    if (placement == null) {
      placement = Placements.of(comm.owner, comm.context.local());
    }
    return placement;
  }

  /** Forgets all calls, so that none passes for checked on a closed communicator. */
  void clear() {
    table = new Recipe[0];
  }

  private Recipe add(Collecting call) {
    var recipe = new Recipe(call, call.comm());
    if (table.length == 0) {
      table = new Recipe[WAYS << SETS_BITS];
    }
    int first = firstSlot(call);
    int way = 0;
    while (way < WAYS && table[first + way] != null) {
      way++;
    }
    table[first + (way < WAYS ? way : victim++ & (WAYS - 1))] = recipe;
    return recipe;
  }

  private static int firstSlot(Collecting call) {
    long key = ((call.input.count * 31 + call.result.count) << 5) + call.collective.ordinal();
    int hash = (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SETS_BITS)) + call.root;
    return (hash & ((1 << SETS_BITS) - 1)) * WAYS;
  }
}
