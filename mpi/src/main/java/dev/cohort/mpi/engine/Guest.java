package dev.cohort.mpi.engine;

import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.FrameHandler;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What is particular to a peer of another job: it is kept only while it is used, and may go. */
final class Guest implements FrameHandler {
  final Peer peer;
  final Route route;

  /** The communicators that have it, and those that are being made. */
  int holds = 1;

  /** The name of its host, the same on all ranks that know it. */
  String host = "";

  private final Engine engine;
  private final Guests guests;

  /** The outbox in which this rank's goodbye may still wait for room. */
  private @Nullable Outbox parting;

  Guest(Engine engine, Guests guests, Peer peer, Route route) {
    this.engine = engine;
    this.guests = guests;
    this.peer = peer;
    this.route = route;
  }

  @Override
  public void onFrame(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes) {
    if (kind == Frames.GOODBYE) {
      lose(new Loss(this + " has ended or disconnected", false));
    } else if (peer.loss == null) {
      peer.inbox.onFrame(kind, a, b, c, payload, at, bytes);
    }
  }

  @Override
  public boolean canPull() {
    return peer.inbox.canPull();
  }

  @Override
  public int pull(RawSocket socket, int most) {
    return peer.inbox.pull(socket, most);
  }

  /** Takes note that the peer reads no more. */
  void lose(Loss loss) {
    if (parting != null) {
      parting.discard();
    }
    if (peer.loss == null) {
      Outbox outbox = peer.openOutbox;
      cutOff(loss, outbox == null ? () -> {} : outbox::discard);
    }
  }

  /** Tells the peer that this rank reads no more. */
  void leave() {
    if (peer.loss == null) {
      Outbox outbox = peer.outbox();
      parting = outbox;
      cutOff(new Loss("this rank has disconnected from " + this, false), outbox::sayGoodbye);
    }
  }

  /** All is in order before the first operation fails, since that may start others. */
  private void cutOff(Loss loss, Runnable endOutbox) {
    var stranded = peer.traffic();
    peer.cutOff(loss);
    endOutbox.run();
    guests.onLost(this, loss);
    for (Operation operation : stranded) {
      operation.abandon(loss, engine);
    }
    route.wakeKeeper();
  }

  /** Returns whether nothing more will go either way. */
  boolean isSilent() {
    return peer.loss != null && (parting == null || parting.isEmpty());
  }

  @Override
  public String toString() {
    return "rank " + peer.address.rank() + " of the other job";
  }
}
