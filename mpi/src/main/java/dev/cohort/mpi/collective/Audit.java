package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Discrepancy;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.plan.Call;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares a user's operator with those of the ranks before and after this one, ahead of a call.
 * Neighbours trade the start of their data, both combine the two in rank order, and they trade the
 * results. Names would not do: a lambda has none that holds across JVMs, and one operator may be
 * written twice. Nor would invented operands, which a function need not be ready for.
 */
final class Audit extends Operation {
  /** An audit takes two rounds of messages, so after the first calls only a few have one. */
  private static final int FIRST_CALLS = 1000;

  /** A prime, so that a loop with several calls has each audited in turn. */
  private static final int PERIOD = 101;

  private static final long SAMPLE_BYTES = 4 << 10;
  private static final long LARGEST_OPERAND = 64 << 10;

  /**
   * How often an operator must repeat a result that is in dispute, to show that it is no chance.
   */
  private static final int REPEATS = 1000;

  private final Neighbor[] neighbors = {new Neighbor(-1), new Neighbor(1)};
  private @Nullable Script script;
  private int sequence;
  private int running;
  private boolean tradingResults;
  private boolean inVain;

  /** Returns how much of a call's data an audit would combine, which is 0 if there can be none. */
  static long sampleBytes(Call call, @Nullable Reducer reducer) {
    if (reducer == null
        || !reducer.isUsers()
        || reducer.unit() > LARGEST_OPERAND
        || call.size() == 1
        || call.root() == Call.THIS_RANK) {
      return 0;
    }
    long bytes = call.bytes();
    switch (call.collective()) {
      case REDUCE_SCATTER_BLOCK -> bytes *= call.size();
      case REDUCE_SCATTER -> bytes = call.receiveBytes().stream().mapToLong(n -> n).sum();
      default -> {}
    }
    return Math.min(bytes, Math.max(1, SAMPLE_BYTES / reducer.unit()) * reducer.unit());
  }

  /** Returns whether a call is audited, when so many that could be have come before it. */
  static boolean isDue(long earlier) {
    return earlier < FIRST_CALLS || earlier % PERIOD == 0;
  }

  Audit set(Script script, int sequence, Span data) {
    this.script = script;
    this.sequence = sequence;
    for (Neighbor neighbor : neighbors) {
      neighbor.open(data);
    }
    return this;
  }

  /** Returns whether a neighbour is in a call of another kind, so that going on would never end. */
  boolean isInVain() {
    return inVain;
  }

  @Override
  protected void begin(Engine engine) {
    tradingResults = false;
    inVain = false;
    trade(engine);
  }

  private void trade(Engine engine) {
    running = 1;
    for (Neighbor neighbor : neighbors) {
      if (neighbor.exists()) {
        running += 2;
        neighbor.trade(engine);
      }
    }
    onPartDone(engine);
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null && child instanceof Receive received) {
      inVain |=
          error.errorClass() == ErrorClass.NOT_SAME
              && !CallStamp.hasUsersOperator(received.signature());
      fail(script().withBothCalls(error, received, script().signature));
    } else if (error != null) {
      fail(error);
    }
    onPartDone(engine);
  }

  private void onPartDone(Engine engine) {
    if (--running > 0) {
      return;
    }
    if (!tradingResults && !inVain) {
      tradingResults = true;
      trade(engine);
      return;
    }
    for (Neighbor neighbor : neighbors) {
      if (neighbor.exists() && error() == null) {
        neighbor.compare();
      }
      neighbor.room.close(0);
    }
    script = null;
    complete(engine);
  }

  private Script script() {
    return Objects.requireNonNull(script);
  }

  /** The dealings with one neighbour. */
  private final class Neighbor {
    private final int direction;

    /** Holds both operands, and then both results, each with a byte that is 1 if it is there. */
    private final Span room = new Span();

    private final Send send = new Send(room);
    private final Receive receive = new Receive(room);
    private long bytes;

    Neighbor(int direction) {
      this.direction = direction;
    }

    private int rank() {
      return script().context.rank() + direction;
    }

    boolean exists() {
      return rank() >= 0 && rank() < script().context.size();
    }

    private long ownOperand() {
      return direction > 0 ? 0 : bytes;
    }

    private long ownResult() {
      return 2 * bytes;
    }

    private long theirResult() {
      return 3 * bytes + Long.BYTES;
    }

    void open(Span data) {
      bytes = script().sampleBytes;
      room.scratch(theirResult() + bytes + 1);
      Span.copy(data, 0, room, ownOperand(), bytes);
    }

    void trade(Engine engine) {
      if (tradingResults) {
        room.unpackWord(ownResult() + bytes, 1, error() == null && combine(ownResult()) ? 1 : 0);
        send.from(room, ownResult(), bytes + 1);
        receive.into(room, theirResult(), bytes + 1, null);
      } else {
        send.from(room, ownOperand(), bytes);
        receive.into(room, bytes - ownOperand(), bytes, null);
      }
      int stamp = script().signature;
      startChild(script().address(send, rank(), sequence, stamp), engine);
      startChild(script().expect(receive, rank(), sequence, stamp), engine);
    }

    /** An operator that throws proves nothing, since the call itself may never pair these two. */
    private boolean combine(long into) {
      try {
        Objects.requireNonNull(script().reducer).combine(room, 0, room, bytes, room, into, bytes);
        return true;
      } catch (MpiException | AssertionError e) {
        return false;
      }
    }

    void compare() {
      if (room.packWord(ownResult() + bytes, 1) == 0
          || room.packWord(theirResult() + bytes, 1) == 0) {
        return;
      }
      Discrepancy found = discrepancy();
      if (found != null && repeatsItself()) {
        String call = CallStamp.describe(script().signature);
        fail(
            new MpiException(
                ErrorClass.NOT_SAME,
                ("ranks disagree about the operator; rank %d called %s, which makes %s of %s and %s,"
                        + " and this rank called %s, which makes %s")
                    .formatted(
                        rank(),
                        call,
                        found.other(),
                        found.left(),
                        found.right(),
                        call,
                        found.one())));
      }
    }

    private boolean repeatsItself() {
      for (int i = 0; i < REPEATS; i++) {
        if (!combine(theirResult()) || discrepancy() != null) {
          return false;
        }
      }
      return true;
    }

    private @Nullable Discrepancy discrepancy() {
      return Discrepancy.find(script().dataType, room, ownResult(), theirResult(), bytes);
    }
  }
}
