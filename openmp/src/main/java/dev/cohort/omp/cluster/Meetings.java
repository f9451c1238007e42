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

  private static final Purpose[] PURPOSES = Purpose.values();

  private final Memory memory;
  private final Post post;
  private final Tallies tallies;
  private final Locks locks;
  private final List<Queue<In>> inboxes = new ArrayList<>();

  /** The messages that guests may be reading, until this node next sends. */
  private final List<In> taken = new ArrayList<>();

  /** Whether the current region keeps tallies. */
  private boolean tallying;

  Meetings(Memory memory, Tallies tallies, Locks locks) {
    this.memory = memory;
    this.tallies = tallies;
    this.locks = locks;
    post = memory.post;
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
          Out common = new Out();
          tallies.addTo(common);
          BarrierNotices notices = new BarrierNotices(memory.pages);
          In own = send(common, purpose, details, notices, memory.replicas.encoder(true), values);
          post.await(() -> haveAllCome() || tallies.isAsked());
          if (tallies.isAsked()) {
            tallies.settle();
            post.await(this::haveAllCome);
          }
          List<In> messages = new ArrayList<>();
          long released = 0;
          for (int node = 0; node < post.nodes; node++) {
            messages.add(node == post.node ? own : takeFrom(node));
            released += messages.getLast().getLong();
          }
          locks.catchUp(released);
          List<Guest> guests = new ArrayList<>();
          for (In message : messages) {
            guests.add(read(guests.size(), message, notices, !tallies.wereEarly()));
          }
          if (notices.settle()) {
            exchangeDiffs(notices);
          }
          tallies.finish();
          if (post.node == 0) {
            post.stats.add(Count.BARRIERS, 1);
          }
          depart(notices, !isOver(guests), isReduction(guests));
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
          Out common = new Out().putBoolean(false).putBoolean(tallying).putPart(forgotten);
          BarrierNotices notices = new BarrierNotices(memory.pages);
          Encoder encoder = memory.replicas.encoder(purpose != Purpose.FORK);
          In own = send(common, purpose, details, notices, encoder, values);
          return endBroadcast(own, notices);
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
          return endBroadcast(message, new BarrierNotices(memory.pages));
        });
  }

  private Guest endBroadcast(In message, BarrierNotices notices) {
    message.getLong();
    Guest master = read(0, message, notices, true);
    notices.settle();
    depart(notices, true, false);
    return master;
  }

  /** On the master: lets the workers go. */
  void stop() {
    for (int node = 1; node < post.nodes; node++) {
      post.send(node, Kind.MEETING, new Out().putBoolean(false));
    }
  }

  /** Sends all other nodes this one's part, and returns the same for itself. */
  private In send(
      Out head,
      Purpose purpose,
      Out details,
      BarrierNotices notices,
      Encoder encoder,
      Consumer<Encoder> values) {
    taken.forEach(post::recycle);
    taken.clear();
    notices.arrive();
    values.accept(encoder);
    Out update = encoder.finish();
    post.stats.add(Count.UPDATE_BYTES, update.size());
    Out body = new Out().putLong(locks.entries()).putEnum(purpose).putPart(details).putPart(update);
    for (int step = 1; step < post.nodes; step++) {
      int node = (post.node + step) % post.nodes;
      Out message = post.begin(Kind.MEETING).append(head).append(body);
      notices.writeFor(node, message);
      post.dispatch(node, message);
    }
    notices.writeFor(post.node, body);
    return body.read();
  }

  private Guest read(int node, In message, BarrierNotices notices, boolean copiesAreCurrent) {
    Purpose purpose = message.getEnum(PURPOSES);
    In details = message.getPart();
    In update = message.getPart();
    Decoder values = node == post.node ? null : memory.replicas.apply(node, update);
    notices.read(node, message, copiesAreCurrent);
    return new Guest(purpose, details, values);
  }

  private In takeFrom(int node) {
    taken.add(inboxes.get(node).remove());
    return taken.getLast();
  }

  private boolean haveAllCome() {
    for (int node = 0; node < post.nodes; node++) {
      if (node != post.node && inboxes.get(node).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private void exchangeDiffs(BarrierNotices notices) {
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

  private void depart(BarrierNotices notices, boolean inRegion, boolean storing) {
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
