package dev.cohort.soak.program;

import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Operations;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** A few collective calls that overlap, in all three modes, and are repeated on the same memory. */
final class Collectives {
  /** Makes the call in some mode, and returns what that mode does. */
  private interface Call {
    Object make(Operations<?> on);
  }

  /** An operator, and the same in plain Java. */
  private record Operator(Op<? super long[]> op, LongBinaryOperator model) {}

  private static final Operator[] OPERATORS = {
    new Operator(Op.SUM, Long::sum),
    new Operator(Op.MAX, Math::max),
    new Operator(Op.BITWISE_XOR, (a, b) -> a ^ b),
    new Operator(Op.ofLongs(Collectives::compose), Collectives::compose)
  };

  private final Step step;
  private final Dice dice;
  private final int rank;
  private final int size;
  private final int root;
  private final int count;
  private final boolean inPlace;
  private final Operator operator;
  private final Cells.Layout reduced;
  private final List<Runnable> fills = new ArrayList<>();
  private final List<Runnable> checks = new ArrayList<>();
  private final Call call;
  private final int mode;
  private PersistentRequest persistent;
  private int round;

  private Collectives(Step step) {
    this.step = step;
    dice = step.shared;
    rank = step.rank;
    size = step.size;
    root = dice.below(size);
    inPlace = dice.oneIn(3);
    operator = dice.pick(OPERATORS);
    reduced = Cells.Layout.divisible(dice);
    mode = dice.below(4);
    int kind = dice.below(12);
    count = dice.size(kind < 6 ? Step.MOST_CELLS : Step.MOST_CELLS / size);
    call =
        switch (kind) {
          case 0 -> Operations::barrier;
          case 1 -> broadcast();
          case 2 -> reduce();
          case 3, 4 -> allReduce();
          case 5 -> scan(dice.oneIn(2));
          case 6 -> gather(new Parts(dice.oneIn(2)));
          case 7 -> scatter(new Parts(dice.oneIn(2)));
          case 8 -> allGather(new Parts(dice.oneIn(2)));
          case 9 -> reduceScatter(new Parts(dice.oneIn(2)));
          default -> allToAll(dice.oneIn(2));
        };
  }

  static void run(Step step) {
    List<Collectives> calls = new ArrayList<>();
    for (int i = step.shared.below(3); i >= 0; i--) {
      calls.add(new Collectives(step));
    }
    for (int rounds = step.shared.below(3); rounds >= 0; rounds--) {
      List<Request> requests = new ArrayList<>();
      calls.forEach(each -> each.begin(requests));
      requests.reversed().forEach(Request::await);
      calls.forEach(each -> each.checks.forEach(Runnable::run));
    }
  }

  private void begin(List<Request> requests) {
    round++;
    fills.forEach(Runnable::run);
    if (mode == 0) {
      requests.add((Request) call.make(step.comm.async()));
    } else if (mode == 1) {
      persistent = round == 1 ? (PersistentRequest) call.make(step.comm.persistent()) : persistent;
      persistent.start();
      requests.add(persistent);
    } else {
      call.make(step.comm);
    }
  }

  /** Composes two maps x → ax + b, which is associative and does not commute. */
  private static long compose(long f, long g) {
    int slope = (int) (f >> 32) | 1;
    int product = slope * ((int) (g >> 32) | 1);
    int shift = slope * (int) g + (int) f;
    return (long) product << 32 | Integer.toUnsignedLong(shift);
  }

  /** A block for each rank, one after another: all of one length, or of any. */
  private final class Parts {
    final boolean vary;
    final long[] counts;
    final int[] owners;
    final int[] starts = new int[size + 1];

    Parts(boolean vary) {
      this(vary, _ -> vary ? dice.size(count + 1) : count);
    }

    Parts(boolean vary, IntUnaryOperator countOf) {
      this.vary = vary;
      counts = IntStream.range(0, size).map(countOf).asLongStream().toArray();
      owners = new int[(int) Arrays.stream(counts).sum()];
      for (int owner = 0; owner < size; owner++) {
        starts[owner + 1] = starts[owner] + (int) counts[owner];
        Arrays.fill(owners, starts[owner], starts[owner + 1], owner);
      }
    }

    int mine() {
      return (int) counts[rank];
    }

    Blocks<long[]> over(Cells cells) {
      return Blocks.of(cells.buf, counts);
    }

    long gathered(int index) {
      return value(owners[index], index - starts[owners[index]]);
    }
  }

  private long value(int holder, int index) {
    return step.value(holder, index) + round;
  }

  private long combined(int ranks, int index) {
    long result = value(0, index);
    for (int other = 1; other < ranks; other++) {
      result = operator.model.applyAsLong(result, value(other, index));
    }
    return result;
  }

  /** Says what cells hold before each round, and what they must hold after it. */
  private Cells change(Cells cells, IntToLongFunction before, IntToLongFunction after) {
    fills.add(() -> cells.fill(before));
    checks.add(() -> cells.expect("a collective's buffer in mode " + mode, after));
    return cells;
  }

  private Cells input(Cells cells, IntToLongFunction values) {
    return change(cells, values, values);
  }

  private Cells output(Cells cells, IntToLongFunction values) {
    return change(cells, _ -> 0, values);
  }

  private long mine(int index) {
    return value(rank, index);
  }

  /** The buffers of a reduction have one datatype on all ranks. */
  private Cells operands(int cells) {
    return new Cells(step, cells, reduced);
  }

  private Call broadcast() {
    Cells data = change(step.cells(count), this::mine, i -> value(root, i));
    return on -> on.broadcast(data.buf, root);
  }

  private Call reduce() {
    IntToLongFunction result = i -> combined(size, i);
    if (inPlace) {
      Cells data = change(operands(count), this::mine, rank == root ? result : this::mine);
      return on -> on.reduce(data.buf, operator.op, root);
    }
    Cells send = input(operands(count), this::mine);
    Cells receive = output(operands(count), rank == root ? result : _ -> 0);
    return on -> on.reduce(send.buf, receive.buf, operator.op, root);
  }

  private Call allReduce() {
    if (inPlace) {
      Cells data = change(operands(count), this::mine, i -> combined(size, i));
      return on -> on.allReduce(data.buf, operator.op);
    }
    Cells send = input(operands(count), this::mine);
    Cells receive = output(operands(count), i -> combined(size, i));
    return on -> on.allReduce(send.buf, receive.buf, operator.op);
  }

  private Call scan(boolean exclusive) {
    if (exclusive) {
      Cells data = change(operands(count), this::mine, i -> combined(rank, i));
      return on -> on.exclusiveScan(data.buf, operator.op);
    }
    Cells send = input(operands(count), this::mine);
    Cells receive = output(operands(count), i -> combined(rank + 1, i));
    return on -> on.scan(send.buf, receive.buf, operator.op);
  }

  private Call gather(Parts parts) {
    Cells send = input(step.cells(parts.mine()), this::mine);
    Cells all =
        output(step.divisibleCells(parts.owners.length), rank == root ? parts::gathered : _ -> 0);
    return parts.vary
        ? on -> on.gatherv(send.buf, parts.over(all), root)
        : on -> on.gather(send.buf, all.buf, root);
  }

  private Call scatter(Parts parts) {
    Cells all = input(step.divisibleCells(parts.owners.length), this::mine);
    Cells receive = output(step.cells(parts.mine()), i -> value(root, parts.starts[rank] + i));
    return parts.vary
        ? on -> on.scatterv(parts.over(all), receive.buf, root)
        : on -> on.scatter(all.buf, receive.buf, root);
  }

  private Call allGather(Parts parts) {
    Cells all = step.divisibleCells(parts.owners.length);
    if (inPlace) {
      change(all, i -> parts.owners[i] == rank ? parts.gathered(i) : 0, parts::gathered);
      return parts.vary ? on -> on.allGatherv(parts.over(all)) : on -> on.allGather(all.buf);
    }
    output(all, parts::gathered);
    Cells send = input(step.cells(parts.mine()), this::mine);
    return parts.vary
        ? on -> on.allGatherv(send.buf, parts.over(all))
        : on -> on.allGather(send.buf, all.buf);
  }

  private Call reduceScatter(Parts parts) {
    Cells all = input(operands(parts.owners.length), this::mine);
    Cells receive = output(operands(parts.mine()), i -> combined(size, parts.starts[rank] + i));
    return parts.vary
        ? on -> on.reduceScatter(parts.over(all), receive.buf, operator.op)
        : on -> on.reduceScatterBlock(all.buf, receive.buf, operator.op);
  }

  /** A pair's blocks are as long both ways, which the call in place needs. */
  private Call allToAll(boolean vary) {
    long seed = dice.seed();
    Parts parts =
        new Parts(vary, peer -> vary ? new Dice(seed + (peer ^ rank)).size(count + 1) : count);
    IntToLongFunction sent =
        i -> value(rank * size + parts.owners[i], i - parts.starts[parts.owners[i]]);
    IntToLongFunction received =
        i -> value(parts.owners[i] * size + rank, i - parts.starts[parts.owners[i]]);
    Cells all = step.divisibleCells(parts.owners.length);
    if (inPlace) {
      change(all, sent, received);
      return vary ? on -> on.allToAllv(parts.over(all)) : on -> on.allToAll(all.buf);
    }
    output(all, received);
    Cells send = input(step.divisibleCells(all.count), sent);
    return vary
        ? on -> on.allToAllv(parts.over(send), parts.over(all))
        : on -> on.allToAll(send.buf, all.buf);
  }
}
