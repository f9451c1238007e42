package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.EngineLock.Hold;
import dev.cohort.mpi.engine.Express;
import dev.cohort.mpi.plan.Slot;
import dev.cohort.mpi.transport.shm.Seats;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the script of a blocking call on single words of arrays, with no operation to set up. It
 * stops at a step that {@link Express} declines, and a {@link Schedule} then takes over from there.
 */
public final class Sprint {
  /** How far a call has come. */
  public enum Outcome {
    UNBEGUN,
    BEGUN,
    DONE
  }

  private static final int SCRATCH_BYTES = 512;

  final Script script;
  final long[] scratch;
  int sequence;
  int next;

  private final Engine engine;
  private final Agenda agenda;
  private final Instruction[] steps;
  private final int firstReceive;
  private final @Nullable Seats seats;

  private Sprint(Script script, Engine engine, @Nullable Seats seats) {
    this.script = script;
    this.engine = engine;
    this.seats = seats;
    agenda = script.agenda;
    scratch = new long[(int) Math.ceilDiv(script.scratchBytes, Long.BYTES)];
    int end = script.instructions.length;
    while (end > 0 && script.instructions[end - 1].kind == Instruction.AWAIT) {
      end--;
    }
    steps = Arrays.copyOf(script.instructions, end);
    int first = 0;
    while (first < end && !steps[first].receives()) {
      first++;
    }
    firstReceive = first;
  }

  /**
   * Returns the sprint of a script, if one can take all its steps.
   *
   * @param seats the job's, if it is a crowd that the script {@linkplain Script#meetsAll meets}
   */
  public static @Nullable Sprint of(Script script, Engine engine, @Nullable Seats seats) {
    boolean suits =
        script.itinerary == null
            && script.onBoard == null
            && script.scratchBytes <= SCRATCH_BYTES
            && (script.reducer == null || script.reducer.takesWords());
    for (Instruction step : script.instructions) {
      suits &= step.bytes <= Long.BYTES;
    }
    return suits ? new Sprint(script, engine, seats) : null;
  }

  /** Takes as many steps of a call as need no long wait. The arrays are primitive ones. */
  public Outcome run(@Nullable Object input, long inputAt, @Nullable Object result, long resultAt) {
    Outcome outcome = Outcome.UNBEGUN;
    Hold hold;
    for (int turn = 0; (hold = engine.tryHold()) != null; turn++) {
      int obstacle;
      try {
        int end = steps.length;
        if (outcome == Outcome.UNBEGUN) {
          outcome = Outcome.BEGUN;
          // The last rank on a processor spins first. An earlier one only sends, and gives way.
          int toCome = begin();
          turn = toCome == 0 ? -Seats.SPINS : 0;
          end = toCome > 0 ? firstReceive : end;
        } else if (engine.isCrowded()) {
          fetchReceives();
        }
        obstacle = advance(end, input, inputAt, result, resultAt);
      } finally {
        hold.release();
      }
      if (obstacle == 0) {
        agenda.onBlockingCallDone();
        return Outcome.DONE;
      }
      if (!Express.awaitTurn(engine, obstacle, turn)) {
        break;
      }
    }
    return outcome;
  }

  /** Returns what {@link Seats#arrive} does. The lock keeps its memory from being unmapped. */
  private int begin() {
    sequence = agenda.next(true, script.signature);
    next = 0;
    return seats == null ? -1 : seats.arrive(sequence);
  }

  /** These cache misses overlap, where the steps would take them one by one. */
  private void fetchReceives() {
    for (int at = next; at < steps.length; at++) {
      if (steps[at].receives()) {
        steps[at].express().fetchLocked();
      }
    }
  }

  /** Takes the steps before an end. Returns 0 if none is left, and otherwise why. */
  private int advance(
      int end, @Nullable Object input, long inputAt, @Nullable Object result, long resultAt) {
    for (; next < end; next++) {
      Instruction step = steps[next];
      int kind = step.kind;
      int bytes = (int) step.bytes;
      long word =
          kind == Instruction.RECEIVE || bytes == 0
              ? 0
              : read(step.from, step.fromAt, bytes, input, inputAt, result, resultAt);
      long envelope = step.envelope | sequence;
      if (kind == Instruction.SEND) {
        boolean sent = step.express().putWordLocked(envelope, step.signature, word, bytes);
        if (!sent || next + 1 == steps.length || steps[next + 1].kind != Instruction.SEND) {
          flush(sent ? next : next - 1);
        }
        if (!sent) {
          return Express.DECLINED;
        }
        continue;
      }
      if (step.receives()) {
        int came = step.express().awaitLocked(envelope, step.signature, step.due);
        if (came != bytes) {
          return came < 0 ? came : Express.DECLINED;
        }
        long theirs = step.express().takeWordLocked(bytes);
        word = kind == Instruction.RECEIVE ? theirs : combine(step, word, theirs);
      } else if (kind == Instruction.REDUCE) {
        long right = read(step.other, step.otherAt, bytes, input, inputAt, result, resultAt);
        word = combine(step, word, right);
      }
      if (bytes == 0) {
        continue;
      }
      if (step.into == Slot.SCRATCH) {
        PlainArrays.setWord(scratch, step.intoAt, bytes, word);
      } else {
        PlainArrays.setWord(Objects.requireNonNull(result), resultAt + step.intoAt, bytes, word);
      }
    }
    return end == steps.length ? 0 : Express.TOO_EARLY;
  }

  /** Flushes the sends that end at a step. Their words leave this core together. */
  private void flush(int last) {
    for (int at = last; at >= 0 && steps[at].kind == Instruction.SEND; at--) {
      if (at == last) steps[at].express().flushLocked();
      else steps[at].express().flushTooLocked();
    }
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

  private long combine(Instruction step, long mine, long theirs) {
    return Objects.requireNonNull(script.reducer)
        .combine(step.peerFirst ? theirs : mine, step.peerFirst ? mine : theirs, (int) step.bytes);
  }
}
