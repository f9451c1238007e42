package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.engine.Express;
import dev.cohort.mpi.plan.Slot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the script of a blocking call on single words of arrays, with no operation to set up. It
 * stops at a step that {@link Express} declines, and a {@link Schedule} then takes over from there.
 */
public final class Sprint {
  static final int SCRATCH_BYTES = 512;

  final long[] scratch = new long[SCRATCH_BYTES / Long.BYTES];
  int sequence;
  int next;

  /** Begins a call, and returns whether it is complete. The arrays are primitive ones. */
  public boolean run(
      Express express,
      Script script,
      @Nullable Object input,
      long inputAt,
      @Nullable Object result,
      long resultAt) {
    sequence = script.agenda.next(true, script.signature);
    next = 0;
    if (!script.ofWords) {
      return false;
    }
    for (int turn = 0; express.enter(); turn++) {
      int outcome;
      try {
        outcome = advance(express, script, input, inputAt, result, resultAt);
      } finally {
        express.leave();
      }
      if (outcome >= 0) {
        script.agenda.onBlockingCallDone();
        return true;
      }
      if (!express.awaitTurn(outcome, turn)) {
        break;
      }
    }
    return false;
  }

  /** Returns 0 at the script's end, and otherwise why a step was not taken. */
  private int advance(
      Express express,
      Script script,
      @Nullable Object input,
      long inputAt,
      @Nullable Object result,
      long resultAt) {
    Instruction[] steps = script.instructions;
    for (; next < steps.length; next++) {
      Instruction step = steps[next];
      int kind = step.kind;
      int bytes = (int) step.bytes;
      long word =
          kind == Instruction.RECEIVE || bytes == 0
              ? 0
              : read(step.from, step.fromAt, bytes, input, inputAt, result, resultAt);
      long envelope = step.envelope | sequence;
      if (kind == Instruction.SEND) {
        if (!express.sendWordLocked(step.peer, envelope, step.signature, word, bytes, false)) {
          return Express.DECLINED;
        }
        continue;
      }
      if (kind <= Instruction.RECEIVE_AND_REDUCE) {
        int came = express.awaitLocked(step.peer, envelope, step.signature, step.due);
        if (came != bytes) {
          return came < 0 ? came : Express.DECLINED;
        }
        long theirs = express.takeWordLocked(step.peer, bytes);
        word = kind == Instruction.RECEIVE ? theirs : combine(script, step, word, theirs);
      } else if (kind == Instruction.REDUCE) {
        long right = read(step.other, step.otherAt, bytes, input, inputAt, result, resultAt);
        word = combine(script, step, word, right);
      }
      if (step.into == Slot.SCRATCH) {
        PlainArrays.setWord(scratch, step.intoAt, bytes, word);
      } else {
        PlainArrays.setWord(Objects.requireNonNull(result), resultAt + step.intoAt, bytes, word);
      }
    }
    return 0;
  }

  private long read(
      Slot slot,
      long at,
      int bytes,
      @Nullable Object input,
      long inputAt,
      @Nullable Object result,
      long resultAt) {
    Object array = slot == Slot.SEND ? input : slot == Slot.RECEIVE ? result : scratch;
    long start = slot == Slot.SEND ? inputAt : slot == Slot.RECEIVE ? resultAt : 0;
    return PlainArrays.wordOf(Objects.requireNonNull(array), start + at, bytes);
  }

  private static long combine(Script script, Instruction step, long mine, long theirs) {
    return Objects.requireNonNull(script.reducer)
        .combine(step.peerFirst ? theirs : mine, step.peerFirst ? mine : theirs, (int) step.bytes);
  }
}
