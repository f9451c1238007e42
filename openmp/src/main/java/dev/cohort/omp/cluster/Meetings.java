package dev.cohort.omp.cluster;

import dev.cohort.mpi.MpiException;
import dev.cohort.omp.cluster.page.BarrierNotices;
import dev.cohort.omp.cluster.replica.Decoder;
import dev.cohort.omp.cluster.replica.Encoder;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The collectives at which memory becomes the same on all nodes. A barrier is one all-to-all
 * exchange, of write notices, small variables, tallies and partial results together. Where only the
 * master has been running, it is a broadcast.
 */
final class Meetings {
  /** Why a node has come. */
  enum Purpose {
    BARRIER,
    /** A barrier after which totals are stored: by every node, or by the master who broadcasts. */
    REDUCE,
    JOIN,
    FAILURE,
    FORK,
    /** The program is over. */
    STOP
  }

  /**
   * What a node has brought.
   *
   * @param values null for this node's own
   */
  record Guest(Purpose purpose, In details, @Nullable Decoder values) {}

  /** A node's message, whose update is yet to be applied. */
  private record Arrival(int node, long released, Purpose purpose, In details, In update) {}

  private static final Purpose[] PURPOSES = Purpose.values();

  private final Memory memory;
  private final Post post;
  private final Tallies tallies;
  private final Locks locks;
  private final BarrierNotices notices;
  private final List<Queue<In>> inboxes = new ArrayList<>();

  /** Whether the current region keeps tallies. */
  private boolean tallying;

  Meetings(Memory memory, Tallies tallies, Locks locks) {
    this.memory = memory;
    this.tallies = tallies;
    this.locks = locks;
    post = memory.post;
    notices = new BarrierNotices(memory.pages);
    for (int node = 0; node < post.nodes; node++) {
      inboxes.add(new ConcurrentLinkedQueue<>());
    }
    post.handle(
        Kind.MEETING,
        letter -> {
          tallies.readFrom(letter);
          inboxes.get(letter.sender()).add(letter.body());
        });
  }

  /** Meets all nodes, while this one's threads are stopped, and returns what each has brought. */
  List<Guest> meet(Purpose purpose, Out details, Consumer<Encoder> values) {
    return exclusively(
        () -> {
          Out message = post.begin(Kind.MEETING);
          tallies.addTo(message);
          Arrival own = send(message, purpose, details, memory.replicas.encoder(true), values);
          post.await(() -> haveAllCome() || tallies.isAsked());
          if (tallies.isAsked()) {
            tallies.settle();
            post.await(this::haveAllCome);
          }
          Arrival[] arrivals = new Arrival[post.nodes];
          long released = 0;
          for (int node = 0; node < post.nodes; node++) {
            arrivals[node] = node == post.node ? own : read(node, takeFrom(node));
            released += arrivals[node].released;
          }
          notices.push();
          locks.catchUp(released);
          List<Guest> guests = new ArrayList<>(post.nodes);
          for (Arrival arrival : arrivals) {
            guests.add(admit(arrival));
          }
          if (notices.settle()) {
            exchangeDiffs();
          }
          tallies.finish();
          if (post.node == 0) {
            post.stats.add(Count.BARRIERS, 1);
          }
          depart(!isOver(guests), isReduction(guests));
          return guests;
        });
  }

  /** Returns whether the region ends with a meeting. */
  static boolean isOver(List<Guest> guests) {
    boolean allJoin = true;
    for (Guest guest : guests) {
      if (guest.purpose == Purpose.FAILURE) {
        return true;
      }
      allJoin &= guest.purpose == Purpose.JOIN;
    }
    return allJoin;
  }

  /** Returns whether totals are stored after a meeting, before the team goes on. */
  static boolean isReduction(List<Guest> guests) {
    return guests.getFirst().purpose == Purpose.REDUCE;
  }

  /** Ends a reduction whose totals every node has stored, so that none need hear of them. */
  void agree() {
    exclusively(
        () -> {
          Out same = memory.replicas.encoder(true).finish();
          tallies.begin(tallying);
          return same;
        });
  }

  /** On the master: starts a region, whose critical bodies may keep tallies. */
  void fork(boolean tally, Out details, Object region, List<Long> held, Consumer<Encoder> values) {
    tallying = tally;
    Out forgotten = memory.compute(() -> memory.replicas.sweep(region, held));
    broadcast(Purpose.FORK, details, forgotten, values);
  }

  /** On the master: sends the results that it has stored after a {@link Purpose#REDUCE}. */
  void publish() {
    broadcast(Purpose.REDUCE, new Out(), new Out(), _ -> {});
  }

  private void broadcast(Purpose purpose, Out details, Out forgotten, Consumer<Encoder> values) {
    exclusively(
        () -> {
          Out message = post.begin(Kind.MEETING).putBoolean(false);
          message.putBoolean(tallying).putPart(forgotten);
          Encoder encoder = memory.replicas.encoder(purpose != Purpose.FORK);
          return endBroadcast(send(message, purpose, details, encoder, values));
        });
  }

  /** On a worker: waits for the master's {@link #fork}, {@link #publish} or {@link #stop}. */
  Guest listen() {
    Queue<In> inbox = inboxes.getFirst();
    post.await(() -> !inbox.isEmpty());
    In message = takeFrom(0);
    if (!message.hasMore()) {
      return new Guest(Purpose.STOP, message, null);
    }
    return exclusively(
        () -> {
          tallying = message.getBoolean();
          memory.replicas.forget(message.getPart());
          memory.pages.reap();
          return endBroadcast(read(0, message));
        });
  }

  private Guest endBroadcast(Arrival arrival) {
    notices.push();
    Guest master = admit(arrival);
    notices.settle();
    depart(true, false);
    return master;
  }

  /** On the master: lets the workers go. */
  void stop() {
    post.sendToAll(post.begin(Kind.MEETING).putBoolean(false));
  }

  /** Completes this node's message, and sends it to all others. */
  private Arrival send(
      Out message, Purpose purpose, Out details, Encoder encoder, Consumer<Encoder> values) {
    notices.arrive();
    values.accept(encoder);
    Out update = encoder.finish();
    message.putLong(locks.entries()).putEnum(purpose).putPart(details).putPart(update);
    notices.write(message);
    post.sendToAll(message);
    post.stats.add(Count.UPDATE_BYTES, update.size());
    return new Arrival(post.node, locks.entries(), purpose, details.read(), update.read());
  }

  private Arrival read(int node, In message) {
    Arrival arrival =
        new Arrival(
            node,
            message.getLong(),
            message.getEnum(PURPOSES),
            message.getPart(),
            message.getPart());
    notices.read(node, message);
    return arrival;
  }

  private Guest admit(Arrival arrival) {
    Decoder values =
        arrival.node == post.node ? null : memory.replicas.apply(arrival.node, arrival.update);
    return new Guest(arrival.purpose, arrival.details, values);
  }

  private In takeFrom(int node) {
    return inboxes.get(node).remove();
  }

  private boolean haveAllCome() {
    for (int node = 0; node < post.nodes; node++) {
      if (node != post.node && inboxes.get(node).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private void exchangeDiffs() {
    for (int node = 0; node < post.nodes; node++) {
      if (node != post.node) {
        post.send(node, Kind.MEETING, new Out().putBoolean(false).append(notices.diffsFor(node)));
      }
    }
    post.await(this::haveAllCome);
    for (int node = 0; node < post.nodes; node++) {
      if (node != post.node) {
        notices.takeDiffs(takeFrom(node));
      }
    }
  }

  private void depart(boolean inRegion, boolean storing) {
    memory.inRegion = inRegion;
    post.advanceTo(2 * (memory.interval() + 1));
    tallies.begin(tallying && inRegion && !storing);
    notices.depart();
    memory.replicas.fill();
    post.awaitSent();
  }

  private <T> T exclusively(Supplier<T> meeting) {
    tallies.lock.lock();
    try {
      return memory.compute(meeting);
    } catch (MpiException jobHasEnded) {
      throw jobHasEnded;
    } catch (RuntimeException | Error e) {
      // The other nodes would wait for ever.
      throw post.abort(1, "node " + post.node + " failed at a barrier: " + Failures.trace(e));
    } finally {
      tallies.lock.unlock();
    }
  }
}
