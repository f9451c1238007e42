package dev.cohort.soak.program;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Group;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Window;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Epochs of accesses to a window of any flavour. No two accesses of an epoch conflict, so the model
 * applies them one after another to a copy of every rank's memory.
 */
final class Windows {
  private enum Kind {
    /** Into a row of the origin's own. */
    PUT,
    /** From a row that never changes. */
    GET,
    /** To a row that all share. */
    ADD,
    /** Draws a number from a counter. */
    TICKET
  }

  private record Access(int id, Kind kind, int origin, int target, int count) {}

  private static final int COUNTER = 0;

  private final Step step;
  private final int row;
  private final long[][] model;
  private final MemorySegment memory;
  private final Window window;
  private final long[] bases;
  private final int unit;
  private final List<Runnable> checks = new ArrayList<>();
  private long ticketSum;
  private int accessCount;

  Windows(Step step) {
    this.step = step;
    row = 1 + step.shared.size(Step.MOST_CELLS / step.size);
    int length = placeOf(Kind.PUT, step.size);
    model = new long[step.size][length];
    for (int rank = 0; rank < step.size; rank++) {
      for (int i = COUNTER + 1; i < length; i++) {
        model[rank][i] = step.value(-1 - rank, i);
      }
    }
    long[] array = new long[length];
    int flavour = step.shared.below(3);
    window =
        switch (flavour) {
          case 0 -> Window.allocate(step.comm, length, Datatype.LONG);
          case 1 -> Window.create(step.comm, Buf.of(array));
          default -> Window.dynamic(step.comm);
        };
    memory = flavour == 0 ? window.memory() : MemorySegment.ofArray(array);
    memory.copyFrom(MemorySegment.ofArray(model[step.rank]));
    unit = flavour == 2 ? Long.BYTES : 1;
    bases = step.comm.allGather(flavour == 2 ? window.attach(Buf.of(array)) : 0L);
  }

  void run() {
    for (int epochs = step.shared.below(3); epochs >= 0; epochs--) {
      synchronize(drawAccesses());
      step.comm.barrier();
      checks.forEach(Runnable::run);
      checks.clear();
      try (var _ = window.lock(step.rank)) {
        int wrong = Arrays.mismatch(memory.toArray(JAVA_LONG), model[step.rank]);
        step.expect("the first wrong place in a window of flavour " + window.flavor(), wrong, -1);
      }
      step.comm.barrier();
    }
    long due = Arrays.stream(model).mapToLong(all -> all[COUNTER] * (all[COUNTER] - 1) / 2).sum();
    step.expect("the sum of the tickets", step.comm.allReduce(ticketSum, Op.SUM), due);
    window.free();
  }

  private int placeOf(Kind kind, int origin) {
    return switch (kind) {
      case TICKET -> COUNTER;
      case GET -> 1;
      case ADD -> 1 + row;
      case PUT -> 1 + (2 + origin) * row;
    };
  }

  private List<Access> drawAccesses() {
    Dice dice = step.shared;
    List<Access> accesses = new ArrayList<>();
    boolean[][] hasPut = new boolean[step.size][step.size];
    for (int left = dice.size(Math.min(100, 4 * Step.MOST_CELLS / row)); left > 0; left--) {
      int origin = dice.below(step.size);
      int target = dice.below(step.size);
      Kind kind = dice.pick(Kind.values());
      if (kind == Kind.PUT && hasPut[origin][target]) {
        kind = Kind.ADD;
      }
      hasPut[origin][target] |= kind == Kind.PUT;
      accesses.add(new Access(accessCount++, kind, origin, target, dice.size(row)));
      applyToModel(accesses.getLast());
    }
    return accesses;
  }

  private void applyToModel(Access access) {
    long[] target = model[access.target];
    int place = placeOf(access.kind, access.origin);
    if (access.kind == Kind.TICKET) {
      target[place]++;
    } else if (access.kind != Kind.GET) {
      for (int i = 0; i < access.count; i++) {
        long old = access.kind == Kind.ADD ? target[place + i] : 0;
        target[place + i] = old + step.value(access.id, i);
      }
    }
  }

  private void synchronize(List<Access> all) {
    List<Access> mine = all.stream().filter(access -> access.origin == step.rank).toList();
    switch (step.shared.below(4)) {
      case 0 -> window.fence(_ -> mine.forEach(this::perform));
      case 1 -> {
        window.post(
            group(all.stream().filter(a -> a.target == step.rank).mapToInt(Access::origin)));
        window.start(group(mine.stream().mapToInt(Access::target)));
        mine.forEach(this::perform);
        window.complete();
        window.await();
      }
      case 2 -> {
        window.lockAll();
        for (Access access : mine) {
          perform(access);
          if (step.own.oneIn(4)) {
            window.flush(access.target);
          }
        }
        window.unlockAll();
      }
      default -> mine.forEach(this::performLocked);
    }
  }

  private Group group(IntStream ranks) {
    return step.comm.group().include(ranks.distinct().toArray());
  }

  private void performLocked(Access access) {
    int target = access.target;
    boolean alone = step.own.oneIn(2);
    try (var _ = alone ? window.lock(target) : window.lockShared(target)) {
      if (alone && access.kind == Kind.TICKET) {
        // Only the lock makes this atomic.
        long[] ticket = new long[1];
        window.get(Buf.of(ticket), target, bases[target]);
        window.flush(target);
        window.put(Buf.of(new long[] {ticket[0] + 1}), target, bases[target]);
        ticketSum += ticket[0];
      } else {
        perform(access);
      }
    }
  }

  private void perform(Access access) {
    int target = access.target;
    int place = placeOf(access.kind, access.origin);
    long at = bases[target] + (long) place * unit;
    Cells cells = step.cells(access.count);
    if (access.kind == Kind.GET) {
      checks.add(() -> cells.expect(access.toString(), i -> model[target][place + i]));
    } else {
      cells.fill(i -> step.value(access.id, i));
    }
    switch (access.kind) {
      case PUT -> window.put(cells.buf, target, at, access.count, Datatype.LONG);
      case GET -> window.get(cells.buf, target, at, access.count, Datatype.LONG);
      case ADD -> window.accumulate(cells.buf, Op.SUM, target, at, access.count, Datatype.LONG);
      case TICKET -> ticketSum += window.fetchAndOp(1L, Op.SUM, target, at);
    }
  }
}
