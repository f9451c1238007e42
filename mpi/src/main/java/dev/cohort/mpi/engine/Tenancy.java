package dev.cohort.mpi.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A communicator's hold on its {@link Guests guests}, and its traffic in all its lanes. */
final class Tenancy {
  final int id;
  final List<Guest> guests = new ArrayList<>();

  /** The sudden loss that has broken the communicator. */
  @Nullable Loss breach;

  private final Engine engine;
  private final Context context;

  Tenancy(Engine engine, int id, Context context, Map<Integer, Guest> known) {
    this.engine = engine;
    this.id = id;
    this.context = context;
    for (int place = 0; place < context.places(); place++) {
      Guest guest = known.get(context.peer(place));
      if (guest != null) {
        guests.add(guest);
      }
    }
  }

  boolean covers(Tenancy other) {
    return context.places() >= other.context.places();
  }

  /** Returns whether a message for a peer is one of this communicator's. */
  boolean carries(int destination, long envelope) {
    int place = context.placeOf(destination);
    return place != Members.NONE && context.idAt(place) == Envelope.communicator(envelope);
  }

  private boolean receives(Matchable entry) {
    return Envelope.communicator(entry.envelope) == id;
  }

  private List<Operation> traffic() {
    List<Operation> own = new ArrayList<>();
    for (int place = 0; place < context.places(); place++) {
      for (Operation operation : engine.peer(context.peer(place)).traffic()) {
        if ((operation instanceof Send send && carries(send.destination, send.envelope))
            || (operation instanceof Receive receive && receives(receive))) {
          own.add(operation);
        }
      }
    }
    return own;
  }

  boolean isBusy() {
    return !engine.posted.select(this::receives).isEmpty() || !traffic().isEmpty();
  }

  /** Tells all members that this has broken, with 1, or that it has gone since, with -1. */
  void countBroken(int change) {
    for (int place = 0; place < context.places(); place++) {
      engine.peer(context.peer(place)).countBroken(change);
    }
  }

  /** Fails the sends to the ranks that remain, which may never receive them. */
  void withdrawSends(Loss loss) {
    for (Operation operation : traffic()) {
      if (operation instanceof Send send && !send.isDone()) {
        send.fail(loss.report());
        send.cancel(engine);
      }
    }
  }

  /** Drops the messages that nobody will receive now. */
  void dropUnreceived() {
    for (Matchable entry : engine.early.select(this::receives)) {
      var message = (Arrival) entry;
      if (message.isWhole()) {
        engine.early.remove(message);
        engine.peer(message.source).inbox.refund(Frames.cost(message.length));
      }
    }
  }

  /** Returns the loss of one partner, if this rank has none left but itself. */
  @Nullable Loss lossOfAllPartners() {
    Members partners = context.partners();
    int self = context.peer(context.rank());
    Loss loss = null;
    for (int rank = 0; rank < partners.size(); rank++) {
      if (partners.peer(rank) != self) {
        loss = engine.peer(partners.peer(rank)).loss;
        if (loss == null) {
          break;
        }
      }
    }
    return loss;
  }
}
