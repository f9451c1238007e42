package dev.cohort.mpi.collective;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.plan.Itinerary;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves a call's short blocks between hosts along an {@link Itinerary}, ahead of its plan. The
 * sender alone decides which blocks go this way, and each is checked as its own message would be.
 */
final class Relay extends Operation {
  private final Schedule schedule;
  private final Script script;
  private final Itinerary itinerary;
  private final int sequence;

  /** The stamp of a bundle, whose blocks may be of any types. */
  private final int stamp;

  private final List<Parcel> held = new ArrayList<>();
  private final List<Bundle> incoming = new ArrayList<>();
  private final BitSet delivered = new BitSet();

  private int leg;
  private int running;

  /** Whether a bundle has been lost on the way. */
  private boolean broken;

  Relay(Schedule schedule, Script script, Itinerary itinerary, int sequence) {
    this.schedule = schedule;
    this.script = script;
    this.itinerary = itinerary;
    this.sequence = sequence;
    stamp = script.untypedSignature;
  }

  /** Returns whether a plan's receive must be left out, as its block has come or never will. */
  boolean covers(Instruction receive) {
    return delivered.get(receive.rank) || (broken && itinerary.isDistant(receive.rank));
  }

  @Override
  protected void begin(Engine engine) {
    for (Instruction send : script.relayed) {
      MemorySegment data = Parcel.room(send.bytes);
      schedule.span(send.from).pack(send.fromAt, send.bytes, data, 0);
      held.add(new Parcel(script.context.rank(), send.rank, send.signature, data));
    }
    advance(engine);
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    noteError(child, stamp);
    if (--running == 0) {
      advance(engine);
    }
  }

  private void noteError(Operation message, int expected) {
    MpiException error = message.error();
    if (error != null) {
      fail(message instanceof Receive from ? script.withBothCalls(error, from, expected) : error);
    }
  }

  private void advance(Engine engine) {
    for (; running == 0; leg++, running--) {
      for (Bundle bundle : incoming) {
        if (bundle.receive.hasSucceeded()) {
          Parcel.unbundle(bundle.content, held);
        }
      }
      incoming.clear();
      if (leg == Itinerary.LEGS) {
        broken = error() != null;
        deliver();
        complete(engine);
        return;
      }
      running = 1;
      trade(engine);
    }
  }

  private void trade(Engine engine) {
    Map<Integer, List<Parcel>> byStop = new HashMap<>();
    for (Parcel parcel : held) {
      int stop = itinerary.stop(leg, parcel.destination());
      byStop.computeIfAbsent(stop, _ -> new ArrayList<>()).add(parcel);
    }
    held.clear();
    held.addAll(byStop.getOrDefault(script.context.rank(), List.of()));
    for (int rank : itinerary.destinations(leg)) {
      MemorySegment bundle = Parcel.bundle(byStop.getOrDefault(rank, List.of()));
      Span span = Span.over(bundle, bundle.byteSize());
      MpiException error = error();
      var send = new Send(span);
      start(
          error == null
              ? script.address(send.from(span, 0, span.bytes()), rank, sequence, stamp)
              : script.excuse(send, rank, sequence, error),
          engine);
    }
    for (int rank : itinerary.sources(leg)) {
      var bundle = new Bundle();
      incoming.add(bundle);
      start(script.expect(bundle.receive, rank, sequence, stamp), engine);
    }
  }

  private void deliver() {
    Map<Integer, Instruction> receives = new HashMap<>();
    for (Instruction step : script.instructions) {
      if (step.kind == Instruction.RECEIVE) {
        receives.put(step.rank, step);
      }
    }
    for (Parcel parcel : held) {
      delivered.set(parcel.source());
      Instruction step = receives.get(parcel.source());
      var receive = new Receive(new Span());
      if (step != null) {
        receive.into(schedule.span(step.into), step.intoAt, step.bytes, null);
      }
      int expected = step == null ? stamp : step.signature;
      script
          .expect(receive, parcel.source(), sequence, expected)
          .takeEnclosed(parcel.signature(), parcel.data());
      noteError(receive, expected);
    }
  }

  private void start(Operation message, Engine engine) {
    running++;
    startChild(message, engine);
  }

  /** Takes a bundle, whose length only its sender knows. */
  private static final class Bundle implements Receive.Consumer {
    final Receive receive = new Receive(new Span());
    MemorySegment content = Parcel.room(0);

    Bundle() {
      receive.into(new Span(), 0, Receive.ANY_LENGTH, this);
    }

    @Override
    public void take(long offset, MemorySegment piece, long at, int bytes) {
      if (offset == 0) {
        content = Parcel.room(receive.length());
      }
      MemorySegment.copy(piece, at, content, offset, bytes);
    }
  }
}
