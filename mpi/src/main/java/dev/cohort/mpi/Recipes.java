package dev.cohort.mpi;

import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.plan.Placement;
import org.jspecify.annotations.Nullable;

/** A communicator's recent collective calls. The user orders those, so it needs no lock. */
final class Recipes {
  private static final int SET_BITS = 5;
  private static final int SETS = 1 << SET_BITS;
  private static final int WAYS = 8;

  private @Nullable Recipe[] table = {};
  private int victim;
  private @Nullable Placement placement;

  Recipe of(Collecting call) {
    Recipe known = find(call);
    return known != null ? known : add(call);
  }

  @Nullable Recipe find(Collecting call) {
    Operand input = call.input;
    Operand result = call.result;
    return find(
        call.form(),
        call.op,
        input.count,
        input.type,
        call.sendBlocks,
        result.count,
        result.type,
        call.receiveBlocks);
  }

  /** Returns the quick way of a call that has no blocks, if it is known and has one. */
  @Nullable Rerun rerun(
      long form,
      @Nullable Op<?> op,
      long sendCount,
      TypeMap sendType,
      long receiveCount,
      TypeMap receiveType) {
    Recipe known =
        find(
            form,
            op,
            sendCount,
            sendType,
            BlockList.NONE,
            receiveCount,
            receiveType,
            BlockList.NONE);
    return known == null ? null : known.rerun;
  }

  private @Nullable Recipe find(
      long form,
      @Nullable Op<?> op,
      long sendCount,
      TypeMap sendType,
      BlockList sendBlocks,
      long receiveCount,
      TypeMap receiveType,
      BlockList receiveBlocks) {
    for (int slot = firstSlot(form, sendCount, receiveCount); slot < table.length; slot += SETS) {
      Recipe known = table[slot];
      if (known == null
          || known.fits(
              form,
              op,
              sendCount,
              sendType,
              sendBlocks,
              receiveCount,
              receiveType,
              receiveBlocks)) {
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
      table = new Recipe[WAYS * SETS];
    }
    int first = firstSlot(call.form(), call.input.count, call.result.count);
    int way = 0;
    while (way < WAYS && table[first + way * SETS] != null) {
      way++;
    }
    table[first + (way < WAYS ? way : victim++ & (WAYS - 1)) * SETS] = recipe;
    return recipe;
  }

  private static int firstSlot(long form, long sendCount, long receiveCount) {
    long key = sendCount * 31 + receiveCount + ((long) (int) form << 24);
    // Neighbouring roots get neighbouring sets.
    return (int) (((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SET_BITS)) + (form >> 32))
        & (SETS - 1);
  }
}
