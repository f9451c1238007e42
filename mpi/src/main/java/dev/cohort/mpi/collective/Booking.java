package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a call's ranks one of the {@link Boards}, ahead of its plan. Rank 0 tells the others which,
 * if any. It adds the call's length, which the plan's empty messages could not compare.
 */
final class Booking extends Operation {
  private static final int NAME = 0;
  private static final int LENGTH = 1;
  private static final int BYTES = 2 * Long.BYTES;

  private final long[] words = new long[2];
  private final Span note = Span.over(words, BYTES);
  private final Receive receive = new Receive(note);
  private final List<Send> sends = new ArrayList<>();
  private @Nullable Script script;
  private int sequence;
  private int stamp;
  private int running;

  /** What was booked, once this is done. */
  @Nullable Block board;

  Booking set(Script script, int sequence) {
    this.script = script;
    this.sequence = sequence;
    stamp = CallStamp.withCut(script.signature, Plan.BOARD_CUT);
    board = null;
    return this;
  }

  @Override
  protected void begin(Engine engine) {
    Script script = Objects.requireNonNull(this.script);
    Context context = script.context;
    running = 1;
    if (context.rank() > 0) {
      receive.into(note, 0, BYTES, null);
      startChild(script.expect(receive, 0, sequence, stamp), engine);
      return;
    }
    board = script.boards.book(script.scratchBytes, context.size());
    words[NAME] = board == null ? Heap.UNNAMED : board.name;
    words[LENGTH] = script.bytes;
    for (int rank = 1; rank < context.size(); rank++) {
      if (sends.size() < rank) {
        sends.add(new Send(note).from(note, 0, BYTES));
      }
      running++;
      startChild(script.address(sends.get(rank - 1), rank, sequence, stamp), engine);
    }
    onPartDone(engine);
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    Script script = Objects.requireNonNull(this.script);
    MpiException error = child.error();
    if (error != null) {
      fail(child == receive ? script.withBothCalls(error, receive, stamp) : error);
    } else if (child == receive) {
      join(script);
    }
    onPartDone(engine);
  }

  private void join(Script script) {
    if (words[LENGTH] != script.bytes) {
      fail(
          new MpiException(
              words[LENGTH] > script.bytes ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
              "ranks disagree about the count: rank 0 has %d bytes, and this rank %d"
                  .formatted(words[LENGTH], script.bytes)));
    } else if (words[NAME] != Heap.UNNAMED) {
      try {
        board = script.boards.named(words[NAME]);
      } catch (MpiException e) {
        fail(e);
      }
    }
  }

  private void onPartDone(Engine engine) {
    if (--running == 0) {
      script = null;
      complete(engine);
    }
  }
}
