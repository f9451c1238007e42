package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Excuse;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Itinerary;
import dev.cohort.mpi.plan.Place;
import dev.cohort.mpi.plan.Placement;
import dev.cohort.mpi.plan.Plan;
import dev.cohort.mpi.plan.Planner;
import dev.cohort.mpi.plan.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call's plan, in the form that a {@link Schedule} runs on one communicator. */
public final class Script {
  /** The system property that names an algorithm to use wherever it applies. */
  public static final String ALGORITHM_PROPERTY = "cohort.algorithm";

  final Instruction[] instructions;

  /** The steps for when the ranks have one of the {@link Boards}, if they can use one. */
  final Instruction @Nullable [] onBoard;

  final Boards boards;
  final Context context;
  final Agenda agenda;
  final long bytes;
  final long scratchBytes;
  final @Nullable Reducer reducer;

  /** The stamp of the call as a whole. */
  final int signature;

  /** The way of a {@link Relay}, if the call has one, its sends, and the stamp of its bundles. */
  final @Nullable Itinerary itinerary;

  final List<Instruction> relayed = new ArrayList<>();
  final int untypedSignature;

  /** How much of the data an {@link Audit} combines, its type, and whether it is in the result. */
  final long sampleBytes;

  final TypeMap dataType;
  final boolean inPlace;

  /** Plans a call. */
  public Script(
      Engine engine,
      Context context,
      Agenda agenda,
      Boards boards,
      Call call,
      Placement placement,
      @Nullable Reducer reducer,
      Purpose purpose,
      Typing typing) {
    signature = CallStamp.of(call, reducer, purpose, typing.whole());
    var stamps = new Stamps(call, typing, signature);
    Plan plan = Planner.plan(call, placement, System.getProperty(ALGORITHM_PROPERTY));
    scratchBytes = plan.scratchBytes();
    itinerary = Itinerary.of(call, placement);
    untypedSignature = CallStamp.forBlock(signature, call, 0, 0);
    this.reducer = reducer;
    this.agenda = agenda;
    this.context = context;
    this.boards = boards;
    bytes = call.bytes();
    sampleBytes = Audit.sampleBytes(call, reducer);
    dataType = typing.data();
    inPlace = call.inPlace();
    instructions = bind(plan, stamps, engine, false);
    onBoard =
        plan.sharesScratch() && placement == Placement.CROWD
            ? bind(plan, stamps, engine, true)
            : null;
  }

  /** Returns a plan's steps, and sets aside the sends that are {@link #relayed}. */
  private Instruction[] bind(Plan plan, Stamps stamps, Engine engine, boolean forBoard) {
    List<Instruction> direct = new ArrayList<>();
    for (int i = 0; i < plan.steps().size(); i++) {
      Step step = plan.steps().get(i);
      List<Instruction> way = direct;
      if (itinerary != null
          && step instanceof Step.Send(int peer, Place _, long length)
          && itinerary.takes(peer, length)) {
        step = new Step.Send(peer, plan.originOfSend(i), length);
        way = relayed;
      }
      var instruction = new Instruction(step, context);
      instruction.signature = stamps.of(plan, i);
      if (forBoard) {
        instruction.dropPayload();
      }
      way.add(instruction);
    }
    return ready(direct, engine);
  }

  private static Instruction[] ready(List<Instruction> list, Engine engine) {
    boolean due = true;
    for (Instruction instruction : list.reversed()) {
      due = instruction.kind == Instruction.AWAIT || (due && instruction.kind != Instruction.SEND);
      instruction.due = due;
      instruction.connect(engine);
    }
    return list.toArray(new Instruction[0]);
  }

  /**
   * Returns whether this is one round of short messages, to and from all other ranks of so many.
   */
  public boolean meetsAll(int ranks) {
    int sends = 0;
    int receives = 0;
    for (Instruction step : instructions) {
      sends += step.express != null && step.kind == Instruction.SEND && receives == 0 ? 1 : 0;
      receives += step.express != null && step.receives() ? 1 : 0;
    }
    return sends == ranks - 1 && receives == sends;
  }

  /** Addresses a message of a call that is no step of its plan. */
  Send address(Send send, int rank, int sequence, int stamp) {
    return send.to(context.peer(rank), context.collectiveEnvelope(rank) | sequence, stamp, false);
  }

  /** Has a receive expect such a message. */
  Receive expect(Receive receive, int rank, int sequence, int stamp) {
    long envelope = context.collectiveEnvelope(context.rank()) | sequence;
    return receive.from(context.peer(rank), envelope, stamp);
  }

  /** Has a message carry an error to a rank, in place of its data. */
  Send excuse(Send send, int rank, int sequence, MpiException error) {
    long envelope = context.collectiveEnvelope(rank) | sequence;
    return Excuse.in(send, context.peer(rank), envelope, error, context.rank());
  }

  /** Adds both calls to the error of a receive that expected a stamp, if ranks disagree. */
  MpiException withBothCalls(MpiException error, Receive received, int expected) {
    ErrorClass kind = error.errorClass();
    boolean disagrees =
        kind == ErrorClass.NOT_SAME || kind == ErrorClass.TYPE || kind == ErrorClass.TRUNCATE;
    if (!disagrees || !CallStamp.isCall(received.signature())) {
      return error;
    }
    int place = context.placeOf(received.source());
    int size = context.size();
    return new MpiException(
        kind,
        "%s; %s called %s, and this rank called %s"
            .formatted(
                error.getMessage(),
                place < size ? "rank " + place : "remote rank " + (place - size),
                CallStamp.describe(received.signature()),
                CallStamp.describe(expected)));
  }
}
