package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Excuse;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.plan.Slot;
import dev.cohort.mpi.transport.shm.Seats;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one rank's plan. Whichever thread completes a step's last message takes the next steps.
 * After an error it still goes on to the end, so that no other rank is left waiting, and sends an
 * {@link Excuse} in place of its data.
 */
public final class Schedule extends Operation {

  private final Span input;
  private final Span result;
  private final Span scratch = new Span();

  private @Nullable Script script;
  private int sequence;
  private boolean blocking;
  private @Nullable Seats seats;

  private @Nullable Audit audit;
  private boolean audited;
  private @Nullable Relay relay;

  private @Nullable Booking booking;
  private boolean mustBook;

  /** The scratch, if all ranks have the same. */
  private @Nullable Block board;

  /** How often a persistent call has run, since those have no order among the others. */
  private long runs;

  private int next;
  private int running;
  private boolean advancing;

  /** The messages in flight, and spare ones from earlier steps and calls. */
  private Send[] sends = {};

  private Reduction[] receives = {};
  private int sendsUsed;
  private int receivesUsed;

  /** Makes a schedule for the calls whose buffers will be opened in two spans. */
  public Schedule(Span input, Span result) {
    this.input = input;
    this.result = result;
  }

  /** Sets up the next run. If it is blocking, the thread that starts it may be kept waiting. */
  public void set(Script script, int sequence, boolean blocking) {
    mustBook = script.onBoard != null;
    if (script.scratchBytes > 0 && !mustBook) {
      scratch.scratch(script.scratchBytes);
    }
    this.sequence =
        sequence == Agenda.NEXT_IN_ORDER
            ? script.agenda.next(blocking, script.signature)
            : sequence;
    this.script = script;
    this.blocking = blocking;
    next = 0;
    audited =
        script.sampleBytes > 0
            && Audit.isDue(Agenda.isPersistent(this.sequence) ? runs++ : script.agenda.auditable++);
  }

  /** Has the run that has been set up count this rank in, if there are seats. */
  public void arriveAt(@Nullable Seats seats) {
    this.seats = seats;
  }

  /** Sets up the rest of a blocking call that a sprint has begun. */
  public void resume(Sprint sprint) {
    Script script = sprint.script;
    set(script, sprint.sequence, true);
    next = sprint.next;
    for (int at = 0; next > 0 && at < script.scratchBytes; at += Long.BYTES) {
      int bytes = (int) Math.min(Long.BYTES, script.scratchBytes - at);
      scratch.unpackWord(at, bytes, sprint.scratch[at / Long.BYTES]);
    }
  }

  @Override
  protected void begin(Engine engine) {
    Script script = Objects.requireNonNull(this.script);
    spins = seats != null && seats.arrive(sequence) == 0 ? Seats.SPINS : 0;
    seats = null;
    if (audited) {
      startAudit(script, engine);
    } else if (script.itinerary != null) {
      relay = new Relay(this, script, script.itinerary, sequence);
      start(engine, relay);
    } else {
      goOn(engine, blocking);
    }
  }

  private void goOn(Engine engine, boolean fresh) {
    if (mustBook) {
      mustBook = false;
      booking = booking == null ? new Booking() : booking;
      start(engine, booking.set(Objects.requireNonNull(script), sequence));
    } else {
      advance(engine, fresh);
    }
  }

  /** With no board, each rank has scratch of its own, and the messages carry the data. */
  private void onBooked(@Nullable Block booked) {
    long bytes = Objects.requireNonNull(script).scratchBytes;
    board = booked;
    if (booked == null) {
      scratch.scratch(bytes);
    } else {
      Boards.open(booked, scratch, bytes);
    }
  }

  private void startAudit(Script script, Engine engine) {
    if (audit == null) {
      audit = new Audit();
    }
    start(engine, audit.set(script, sequence, script.inPlace ? result : input));
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null) {
      fail(child instanceof Receive received ? withBothCalls(error, received) : error);
      if (child instanceof Audit failed && failed.isInVain()) {
        next = Integer.MAX_VALUE;
        mustBook = false;
      }
    }
    if (child instanceof Booking done) {
      onBooked(done.board);
    }
    if (--running == 0) {
      sendsUsed = 0;
      receivesUsed = 0;
      if (!advancing) {
        goOn(engine, false);
      }
    }
  }

  private MpiException withBothCalls(MpiException error, Receive received) {
    int own = 0;
    while (receives[own].receive != received) {
      own++;
    }
    return Objects.requireNonNull(script).withBothCalls(error, received, receives[own].signature);
  }

  /**
   * Takes steps until one must wait.
   *
   * @param fresh whether the user's blocking call is the caller, and not the delivery of a frame
   */
  private void advance(Engine engine, boolean fresh) {
    Script script = Objects.requireNonNull(this.script);
    Instruction[] instructions =
        board == null ? script.instructions : Objects.requireNonNull(script.onBoard);
    advancing = true;
    int at = next;
    for (; at < instructions.length; at++) {
      Instruction step = instructions[at];
      if (step.kind == Instruction.SEND) {
        send(engine, step);
      } else if (step.receives()) {
        if (relay == null || !relay.covers(step)) {
          receive(engine, step, fresh);
        }
      } else if (step.kind == Instruction.COPY) {
        Span.copy(span(step.from), step.fromAt, span(step.into), step.intoAt, step.bytes);
      } else if (step.kind == Instruction.REDUCE) {
        combine(span(step.from), step.fromAt, span(step.other), step.otherAt, step, 0, step.bytes);
      } else if (running > 0) {
        break;
      }
    }
    next = at;
    advancing = false;
    if (running == 0) {
      relay = null;
      if (board != null) {
        Boards.leave(board);
        board = null;
      }
      if (script.scratchBytes > 0) {
        scratch.close(0);
      }
      if (blocking) {
        script.agenda.onBlockingCallDone();
      }
      complete(engine);
    }
  }

  private void send(Engine engine, Instruction step) {
    long envelope = step.envelope | sequence;
    MpiException error = error();
    if (error != null) {
      start(engine, Objects.requireNonNull(script).excuse(nextSend(), step.rank, sequence, error));
      return;
    }
    Span from = span(step.from);
    int signature = step.signature;
    int bytes = (int) step.bytes;
    if (step.express == null
        || !step.express.sendLocked(envelope, signature, from, step.fromAt, bytes)) {
      Send message = nextSend().from(from, step.fromAt, step.bytes);
      start(engine, message.to(step.peer, envelope, signature, false));
    }
  }

  private void receive(Engine engine, Instruction step, boolean fresh) {
    int signature = step.signature;
    Span into = span(step.into);
    long envelope = step.envelope | sequence;
    Reduction reduction = step.kind == Instruction.RECEIVE ? null : spareReceive().set(step);
    // Amid a delivery, the next frame in the lane is still the one that is being delivered.
    if (step.express != null && fresh) {
      int bytes = (int) step.bytes;
      boolean due = step.due && running == 0;
      if (step.express.awaitLocked(envelope, signature, due) == bytes) {
        step.express.takeLocked(bytes, into, step.intoAt, reduction);
        return;
      }
    }
    Receive message = spareReceive().receive.into(into, step.intoAt, step.bytes, reduction);
    receives[receivesUsed++].signature = signature;
    start(engine, message.from(step.peer, envelope, signature));
  }

  private void start(Engine engine, Operation message) {
    running++;
    startChild(message, engine);
  }

  Span span(Slot slot) {
    return slot == Slot.SEND ? input : slot == Slot.RECEIVE ? result : scratch;
  }

  Reducer reducer() {
    return Objects.requireNonNull(Objects.requireNonNull(script).reducer);
  }

  /** Combines two operands into a step's result, at an offset in it. */
  void combine(
      Span left, long leftAt, Span right, long rightAt, Instruction step, long at, long bytes) {
    try {
      reducer().combine(left, leftAt, right, rightAt, span(step.into), step.intoAt + at, bytes);
    } catch (MpiException e) {
      fail(e);
    } catch (AssertionError e) {
      fail(new MpiException(ErrorClass.OP, "the operator threw " + e, e));
    }
  }

  private Send nextSend() {
    if (sendsUsed == sends.length) {
      sends = Arrays.copyOf(sends, 2 * sendsUsed + 1);
      for (int i = sendsUsed; i < sends.length; i++) {
        sends[i] = new Send(input);
      }
    }
    return sends[sendsUsed++];
  }

  private Reduction spareReceive() {
    if (receivesUsed == receives.length) {
      receives = Arrays.copyOf(receives, 2 * receivesUsed + 1);
      for (int i = receivesUsed; i < receives.length; i++) {
        receives[i] = new Reduction(this, new Receive(result));
      }
    }
    return receives[receivesUsed];
  }
}
