package dev.cohort.mpi.engine;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Source;
import dev.cohort.mpi.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Stands between an engine and its transport, and tells a listener of each message. Both ends count
 * the messages between them, so each has a number although no frame carries one.
 */
public final class Tap implements Transport {
  /** What one rank sends another. */
  public enum Kind {
    MESSAGE,
    COLLECTIVE,
    /** No data: it lets a rank go on, such as a sender that waits for its receive. */
    ANSWER
  }

  /** It is called under the engine's lock. */
  public interface Listener {
    void onSent(long time, int rank, long number, Kind kind, int tag, long bytes);

    /** Hears that a receive has matched a message, or that an answer has come. */
    void onReceived(int rank, long number);
  }

  private final Transport transport;
  private final Listener listener;

  public Tap(Transport transport, Listener listener) {
    this.transport = transport;
    this.listener = listener;
  }

  private static boolean isMessage(int frame) {
    return frame == Frames.EAGER || frame == Frames.OFFER;
  }

  private static boolean isAnswer(int frame) {
    return frame == Frames.ACCEPT || frame == Frames.SHARE;
  }

  @Override
  public Link connect(Address receiver) {
    return new Mouth(transport.connect(receiver), receiver.rank());
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    return transport.poll(
        new Acceptor() {
          @Override
          public FrameHandler accept(Address sender, Source source) {
            return new Ear((Inbox) acceptor.accept(sender, source), sender.rank());
          }

          @Override
          public void onLost(Address rank, MpiException cause) {
            acceptor.onLost(rank, cause);
          }
        });
  }

  @Override
  public boolean sharesMemory(Address rank) {
    return transport.sharesMemory(rank);
  }

  @Override
  public long balance() {
    return transport.balance();
  }

  @Override
  public void rest() {
    transport.rest();
  }

  @Override
  public Doorbell doorbell() {
    return transport.doorbell();
  }

  @Override
  public void close() {
    transport.close();
  }

  private final class Mouth implements Link {
    private final Link link;
    private final int rank;
    private long count;

    Mouth(Link link, int rank) {
      this.link = link;
      this.rank = rank;
    }

    @Override
    public int send(int frame, int a, long b, long c, Span payload, long position, long bytes) {
      long time = System.nanoTime();
      int taken = link.send(frame, a, b, c, payload, position, bytes);
      if (taken != FULL && isMessage(frame)) {
        Kind kind = Envelope.isCollective(b) ? Kind.COLLECTIVE : Kind.MESSAGE;
        boolean isMarker = Envelope.tag(b) == Markers.TAG;
        listener.onSent(time, rank, count++, isMarker ? Kind.ANSWER : kind, Envelope.tag(b), c);
      } else if (taken != FULL && isAnswer(frame)) {
        listener.onSent(time, rank, count++, Kind.ANSWER, 0, 0);
      }
      return taken;
    }

    @Override
    public void flush() {
      link.flush();
    }

    @Override
    public void flushSoon() {
      link.flushSoon();
    }

    @Override
    public int wholeBytes() {
      return link.wholeBytes();
    }

    @Override
    public int shortestPiece(boolean flat) {
      return link.shortestPiece(flat);
    }

    @Override
    public void nudge() {
      link.nudge();
    }
  }

  final class Ear implements FrameHandler {
    private final Inbox inbox;
    private final int rank;
    private long count;

    /** The numbers of the messages that no receive has yet: eager ones by their envelopes. */
    private final Map<Long, ArrayDeque<Long>> early = new HashMap<>();

    private final Map<Integer, Long> offersByTicket = new HashMap<>();

    Ear(Inbox inbox, int rank) {
      this.inbox = inbox;
      this.rank = rank;
      inbox.ear = this;
      // Express would take frames past this.
      inbox.source = null;
    }

    @Override
    public void onFrame(
        int frame, int a, long b, long c, MemorySegment payload, long at, int bytes) {
      if (frame == Frames.OFFER) {
        offersByTicket.put(Inbox.ticketIn(payload, at), count++);
      } else if (frame == Frames.EAGER && !inbox.expects(b)) {
        early.computeIfAbsent(b, _ -> new ArrayDeque<>(1)).add(count++);
      } else if (frame == Frames.EAGER || isAnswer(frame)) {
        listener.onReceived(rank, count++);
      }
      inbox.onFrame(frame, a, b, c, payload, at, bytes);
    }

    /** Hears that a receive has taken a message that came before it. */
    void onDelivered(Arrival message) {
      if (message.ticket != Frames.NO_TICKET) {
        listener.onReceived(rank, Objects.requireNonNull(offersByTicket.remove(message.ticket)));
        return;
      }
      ArrayDeque<Long> numbers = Objects.requireNonNull(early.get(message.envelope));
      listener.onReceived(rank, numbers.remove());
      if (numbers.isEmpty()) {
        early.remove(message.envelope);
      }
    }

    @Override
    public boolean canPull() {
      return inbox.canPull();
    }

    @Override
    public int pull(RawSocket socket, int most) {
      return inbox.pull(socket, most);
    }
  }
}
