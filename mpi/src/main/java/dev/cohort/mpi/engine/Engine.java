package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.engine.EngineLock.Hold;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Source;
import dev.cohort.mpi.transport.Transport;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's messaging. Any thread may call the public methods, which take the lock; all else in
 * this package runs under it.
 *
 * <p>An exception in the midst of the protocol, such as from memory that was freed under a pending
 * operation, leaves a message half moved. It stops the engine, and every later call reports it.
 */
public final class Engine implements AutoCloseable {
  /** Bounds the work of a call that must not wait, however fast frames come. */
  private static final int MOST_PASSES = 128;

  final EngineLock lock = new EngineLock();
  final MatchQueue posted = MatchQueue.ofRequests();
  final MatchQueue early = MatchQueue.ofMessages();

  /** The messages that probes have set aside, until their receives start. */
  final Set<Arrival> claimed = new LinkedHashSet<>();

  final ArrivalPool arrivals = new ArrivalPool();
  final Services services = new Services();
  final Transport transport;
  final Heap heap;
  final long creditWindow;
  final PeerTable peers;
  final Waiting waiting;
  final ProgressHelper helper;

  /** How often the application's threads have polled, and how often anything moved. */
  long polls;

  long moves;

  /** This job's ranks, which have the first indices. They are two loads nearer than the table. */
  final Peer[] ownJob;

  /** None until this rank meets another job. */
  @Nullable Guests guests;

  private final List<Outbox> backlog = new ArrayList<>();
  private @Nullable Throwable stopped;
  private boolean skippedPoll;

  private final Transport.Acceptor acceptor =
      new Transport.Acceptor() {
        @Override
        public FrameHandler accept(Address sender, Source source) {
          Inbox inbox = peers.own(sender).inbox;
          inbox.source = source;
          return inbox;
        }
      };

  /**
   * Starts an engine, which owns the transport and the heap from then on.
   *
   * @param ranks how many ranks may send to this one, which sets their shares of its memory
   * @param crowded whether ranks outnumber processors
   */
  public Engine(Transport transport, Heap heap, String name, int ranks, boolean crowded) {
    this.heap = heap;
    this.transport = transport;
    creditWindow = Frames.creditWindow(ranks);
    ownJob = new Peer[ranks];
    peers = new PeerTable(this);
    waiting = new Waiting(this, crowded);
    helper = new ProgressHelper(this, transport.doorbell(), name);
    helper.start();
  }

  /** Returns the index by which operations name a rank of this job. */
  public int indexOf(Address address) {
    enter();
    try {
      return peers.own(address).index;
    } finally {
      lock.unlock();
    }
  }

  /** Returns the rank that has an index. */
  public Address addressOf(int peer) {
    enter();
    try {
      return peer(peer).address;
    } finally {
      lock.unlock();
    }
  }

  /** Returns the quick way to a peer. The caller must not hold the lock. */
  public Express expressTo(int peer) {
    lock.lock();
    Express express = peer(peer).express;
    lock.unlock();
    return express;
  }

  /** Returns whether a rank can reach this one's blocks of the shared heap. */
  public boolean sharesHeap(int peer) {
    enter();
    try {
      return transport.sharesMemory(peer(peer).address);
    } finally {
      lock.unlock();
    }
  }

  /** Returns the peers of other jobs. */
  public Guests guests() {
    lock.lock();
    Guests known = guests == null ? new Guests(this) : guests;
    guests = known;
    lock.unlock();
    return known;
  }

  /** Returns whether ranks outnumber processors, so that a thread that waits should yield. */
  public boolean isCrowded() {
    return waiting.crowded;
  }

  /** Has a service take the requests of a context, or none if it is null. */
  public void serve(int context, @Nullable Service service) {
    lock.lock();
    if (service == null) {
      services.remove(context);
    } else {
      services.add(context, service);
    }
    lock.unlock();
  }

  /** Starts an operation of a service, which holds the lock, and keeps it going. */
  public void startForService(Operation operation) {
    operation.reset();
    operation.begin(this);
    if (!operation.isDone()) {
      helper.adopt(operation);
    }
  }

  /** Notes, under the lock, that a call of a service has been answered. */
  public void onAnswer(Send request) {
    Outbox outbox = peer(request.destination).openOutbox;
    if (outbox != null) {
      services.onAnswer(outbox, request);
    }
  }

  /** Starts an operation, and waits for it. It throws the operation's error. */
  public void run(Operation operation) {
    start(operation);
    await(operation);
    MpiException error = operation.error();
    if (error != null) {
      throw error;
    }
  }

  /** Throws if the caller is the user's operator, which runs under the lock. */
  public void requireNotInOperator() {
    lock.requireNotHeld();
  }

  /** Returns whether the engine has not stopped. */
  public boolean isRunning() {
    lock.lock();
    boolean running = stopped == null;
    lock.unlock();
    return running;
  }

  /** Starts an operation whose completion another hears of. */
  public void startPart(Operation whole, Operation part) {
    enter();
    try {
      whole.startChild(part, this);
      helper.expectWork();
    } catch (RuntimeException | Error e) {
      halt(e);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Starts an operation for which the caller is about to wait. */
  public void start(Operation operation) {
    Hold hold = enter();
    try {
      operation.reset();
      if (!(operation instanceof Receive receive && receive.takeIfDue(this))) {
        operation.begin(this);
      }
    } catch (RuntimeException | Error e) {
      halt(e);
      throw e;
    } finally {
      hold.release();
    }
  }

  /**
   * Starts an operation that goes on whatever the caller does next, and that an owner may cancel.
   */
  public void startInBackground(Operation operation, Object owner) {
    Hold hold = enter();
    try {
      operation.reset();
      operation.owner = owner;
      operation.begin(this);
      if (!operation.isDone()) {
        helper.adopt(operation);
        if (operation instanceof Send) {
          // Earlier sends may have been accepted by now, while their data is still in the cache.
          catchUp(null);
        }
      }
    } catch (RuntimeException | Error e) {
      halt(e);
      throw e;
    } finally {
      hold.release();
    }
  }

  /** Waits until an operation is done. An interrupt is passed to it, and the flag stays set. */
  public void await(Operation operation) {
    if (!operation.isDone()) {
      waiting.await(operation);
    }
  }

  /** Does what can be done without waiting. */
  public void poll() {
    poll(null);
  }

  /** Likewise, but stops once an operation is done. */
  public void poll(@Nullable Operation wanted) {
    enter();
    try {
      catchUp(wanted);
      if (services.anyOverdue()) {
        services.nudgeAll();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Lets a crowd's other ranks run, since the caller has found nothing, and may well ask again. */
  public void onVainTest() {
    if (waiting.crowded) {
      waiting.giveWay();
    }
  }

  /** Tries to cancel an operation. It completes one way or the other. */
  public void cancel(Operation operation, Object owner) {
    enter();
    try {
      if (operation.owner == owner && !operation.isDone()) {
        operation.cancel(this);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Makes every call that waits, and every later one, throw. The first cause stays. */
  public void stop(Throwable cause) {
    lock.lock();
    halt(cause);
    lock.unlock();
  }

  /** Stops, and closes the transport once no thread can reach it. */
  @Override
  public void close() {
    stop(new MpiException(ErrorClass.OTHER, "MPI has ended on this rank"));
    helper.join();
    transport.close();
    heap.close();
  }

  void interrupt(Operation operation) {
    enter();
    try {
      if (!operation.isDone()) {
        operation.interrupt(this);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes the lock, unless the engine has stopped. */
  Hold enter() {
    Hold hold = lock.lock();
    if (stopped != null) {
      throw leaveStopped(stopped);
    }
    return hold;
  }

  /** Answers a question under the lock, off the paths where speed counts. */
  <T extends @Nullable Object> T ask(Supplier<T> question) {
    enter();
    try {
      return question.get();
    } finally {
      lock.unlock();
    }
  }

  /** Does something under the lock, unless the engine has stopped and so needs no more care. */
  void perform(Runnable action) {
    lock.lock();
    try {
      if (stopped == null) {
        action.run();
      }
    } catch (RuntimeException | Error e) {
      halt(e);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Takes the lock if that needs no waiting, and the engine has not stopped. */
  public @Nullable Hold tryHold() {
    Hold hold = lock.tryHold();
    if (hold != null && stopped != null) {
      hold.release();
      return null;
    }
    return hold;
  }

  /** Returns whether progress matters to nothing but the calls of threads that poll. */
  boolean isIdle() {
    return !helper.hasOperations() && !waiting.anyParked() && !hasBacklog();
  }

  private MpiException leaveStopped(Throwable cause) {
    lock.unlock();
    return cause instanceof MpiException e
        ? new MpiException(e.errorClass(), String.valueOf(e.getMessage()), e.getCause())
        : new MpiException(ErrorClass.OTHER, "MPI has stopped on this rank: " + cause, cause);
  }

  private void halt(Throwable cause) {
    if (stopped == null) {
      stopped = cause;
      waiting.unparkAll();
    }
  }

  /** Makes one pass, unless another thread is doing so. Returns whether anything moved. */
  boolean tryProgress() {
    Hold hold = lock.tryHold();
    if (hold == null) {
      return false;
    }
    if (stopped != null) {
      throw leaveStopped(stopped);
    }
    try {
      polls++;
      boolean moved = progress();
      if (!moved && !waiting.takesTurns()) {
        transport.prepare();
      }
      return moved;
    } finally {
      hold.release();
    }
  }

  private void catchUp(@Nullable Operation wanted) {
    polls++;
    int passes = 0;
    while (passes < MOST_PASSES && progress() && (wanted == null || !wanted.isDone())) {
      passes++;
    }
  }

  /** Makes one pass over what comes in and what waits to go out. */
  boolean progress() {
    try {
      boolean moved =
          helper.hasOperations()
              && posted.oldest() instanceof Receive first
              && first.source >= 0
              && peer(first.source).express.completeOldest(first);
      // A poll in vain would delay the caller by a cache miss. It is never left out twice running.
      skippedPoll = moved && !skippedPoll;
      if (!skippedPoll) {
        moved |= transport.poll(acceptor);
      }
      if (guests != null) {
        moved |= guests.poll();
      }
      if (hasBacklog()) {
        moved |= flush();
      }
      if (moved) {
        moves++;
      }
      return moved;
    } catch (RuntimeException | Error e) {
      halt(e);
      throw e;
    }
  }

  private boolean flush() {
    boolean moved = false;
    // Backwards, since a flush may add to the list, and removal moves the last entry.
    for (int i = backlog.size() - 1; i >= 0; i--) {
      Outbox outbox = backlog.get(i);
      moved |= outbox.flush();
      if (outbox.isEmpty()) {
        outbox.listed = false;
        backlog.set(i, backlog.getLast());
        backlog.removeLast();
      }
    }
    return moved;
  }

  void backlog(Outbox outbox) {
    if (!outbox.listed) {
      outbox.listed = true;
      backlog.add(outbox);
    }
  }

  boolean hasBacklog() {
    return !backlog.isEmpty();
  }

  /** Wakes the peers that must make room or answer, which may not be calling MPI. */
  void nudgePeers() {
    services.nudgeAll();
    for (int i = 0; i < backlog.size(); i++) {
      backlog.get(i).nudge();
    }
  }

  /** Tells the transports that no thread will poll for a while. */
  void rest() {
    transport.rest();
    if (guests != null) {
      guests.rest();
    }
  }

  Peer peer(int index) {
    return index >= 0 && index < ownJob.length ? ownJob[index] : peers.get(index);
  }
}
