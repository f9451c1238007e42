package dev.cohort.mpi.io;

import dev.cohort.mpi.io.Peers.Parts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns many ranks' short runs into long ones. The file is cut into stretches of one buffer's size,
 * and each <i>aggregator</i> serves a consecutive share of them. In a round, each aggregator takes
 * its next stretch that any rank needs, and the ranks send it their {@link Pieces} of that stretch.
 * For a write the data comes with them, and for a read it comes back.
 */
final class TwoPhase {
  private static final long NONE = Long.MAX_VALUE;
  private static final Parts NO_PARTS = new Parts(MemorySegment.NULL, new long[0], new long[0]);

  private final Disk disk;
  private final Peers peers;
  private final Scratch outgoing = new Scratch();
  private final Scratch incoming = new Scratch();
  private final Scratch answers = new Scratch();
  private final Scratch stretch = new Scratch();
  private final Pieces theirs = new Pieces();
  private final BitSet covered = new BitSet();

  TwoPhase(Disk disk, Peers peers) {
    this.disk = disk;
    this.peers = peers;
  }

  /** Makes an access, where those of all ranks lie between two offsets, and returns its bytes. */
  long run(Access access, long start, long end, Hints hints) {
    return new Call(access, hints).run(start, end);
  }

  /** This rank's dealings with one aggregator. */
  private static final class Share {
    final Pieces pieces = new Pieces();
    int rank;

    /** Where this round's data begins, where the last round's ends, and how much this one moves. */
    long position;

    long end;
    long bytes;
  }

  /** The sizes of a round's messages, by rank: two for each, that of the pieces and of the data. */
  @SuppressWarnings("ArrayRecordComponent") // It lives for one round.
  private record Sizes(long[] pairs) {
    long pieces(int rank) {
      return pairs[2 * rank];
    }

    long data(int rank) {
      return pairs[2 * rank + 1];
    }
  }

  private final class Call {
    private final Access access;
    private final View view;
    private final int stretchBytes;
    private final Share[] shares;
    private final long[] bases;
    private final int me = peers.rank();

    /** A rank that has failed still takes part until the others have heard. */
    private @Nullable RuntimeException failure;

    /** How many bytes of the view the file has for this call. */
    private long available;

    Call(Access access, Hints hints) {
      this.access = access;
      view = access.view();
      stretchBytes = hints.bufferBytes;
      shares = new Share[hints.aggregators];
      bases = new long[shares.length];
    }

    long run(long start, long end) {
      available = view.isEmpty() ? 0 : access.data().bytes();
      if (!access.writes()) attempt(this::stopAtEndOfFile);
      divide(start / stretchBytes, Math.ceilDiv(end, stretchBytes));
      long[] finished = new long[bases.length];
      Arrays.fill(finished, NONE);
      boolean well = synchronize();
      while (well && !Arrays.equals(bases, finished)) well = round();
      if (well && access.writes()) synchronize();
      if (failure != null) throw failure;
      return available;
    }

    /** A rank must see its own writes in order, though other hosts make some of its accesses. */
    private boolean synchronize() {
      attempt(disk::publish);
      boolean well = lookAhead();
      attempt(disk::refresh);
      return well;
    }

    private void stopAtEndOfFile() {
      long from = access.position();
      available = view.positionAt(disk.size(), from, from + available) - from;
    }

    private void divide(long firstStretch, long endStretch) {
      long each = Math.ceilDiv(endStretch - firstStretch, shares.length);
      long position = access.position();
      long last = position + available;
      for (int i = 0; i < shares.length; i++) {
        Share share = new Share();
        long limit = (firstStretch + (i + 1) * each) * stretchBytes;
        share.rank = (int) ((long) i * peers.size() / shares.length);
        share.position = position;
        share.end = view.positionAt(limit, position, last);
        position = share.end;
        shares[i] = share;
      }
    }

    /**
     * Finds where each aggregator's next stretch begins, and returns false if a rank has failed.
     */
    private boolean lookAhead() {
      for (int i = 0; i < shares.length; i++) {
        long next = shares[i].position + shares[i].bytes;
        bases[i] = next == shares[i].end ? NONE : view.offsetOf(next) / stretchBytes * stretchBytes;
      }
      if (failure != null) bases[0] = -1;
      peers.least(bases);
      return bases[0] >= 0;
    }

    /** Returns false if a rank has failed. */
    private boolean round() {
      var round = new Round();
      attempt(round::pack);
      round.came = new Sizes(peers.allToAll(round.sent.pairs));
      attempt(round::makeRoom);
      // No data moves unless all ranks are ready for it.
      if (!lookAhead()) return false;
      peers.exchange(round.out, round.in);
      if (access.writes()) {
        attempt(round::write);
      } else {
        attempt(round::read);
        peers.exchange(round.reply, round.replies);
        attempt(round::unpack);
      }
      return true;
    }

    private void attempt(Runnable step) {
      try {
        if (failure == null) step.run();
      } catch (RuntimeException e) {
        failure = e;
      }
    }

    private final class Round {
      final Sizes sent = new Sizes(new long[2 * peers.size()]);
      Sizes came = sent;

      /** The messages to the aggregators, and those to this one. */
      Parts out = NO_PARTS;

      Parts in = NO_PARTS;

      /** For a read, this aggregator's answers, and those of the others. */
      Parts reply = NO_PARTS;

      Parts replies = NO_PARTS;

      /** Where this rank's stretch begins, and the part of it in which all pieces lie. */
      private long base;

      private int start = stretchBytes;
      private int end;

      void pack() {
        for (int i = 0; i < shares.length; i++) {
          Share share = shares[i];
          if (share.rank == me) base = bases[i];
          long limit = bases[i] == NONE ? NONE : bases[i] + stretchBytes;
          share.position += share.bytes;
          share.bytes = view.positionAt(limit, share.position, share.end) - share.position;
          share.pieces.collect(view, share.position, share.bytes, bases[i]);
          sent.pairs[2 * share.rank] = share.pieces.encodedBytes();
          sent.pairs[2 * share.rank + 1] = share.bytes;
        }
        out = lay(outgoing, sent, true, access.writes());
        for (Share share : shares) {
          long at = out.starts()[share.rank];
          share.pieces.encode(out.memory(), at);
          if (access.writes()) {
            at += share.pieces.encodedBytes();
            access.data().pack(share.position - access.position(), share.bytes, out.memory(), at);
          }
        }
      }

      void makeRoom() {
        in = lay(incoming, came, true, access.writes());
        if (!access.writes()) {
          reply = lay(answers, came, false, true);
          replies = lay(outgoing, sent, false, true); // They come when the pieces have gone.
        }
      }

      /** Writes exactly the bytes that ranks have sent: whatever lies between may be another's. */
      void write() {
        MemorySegment memory = reserveStretch();
        covered.clear();
        for (int rank = 0; rank < peers.size(); rank++) {
          Parts from = decode(rank);
          theirs.move(memory, from.memory(), from.starts()[rank] + came.pieces(rank), false);
          theirs.mark(covered);
        }
        for (int first = covered.nextSetBit(0); first >= 0; ) {
          int gap = covered.nextClearBit(first);
          disk.write(stretch.slice(first, gap - first), base + first);
          first = covered.nextSetBit(gap);
        }
      }

      void read() {
        MemorySegment memory = reserveStretch();
        if (end == 0) return;
        int found = start + disk.read(stretch.slice(start, end - start), base + start);
        memory.asSlice(found, end - found).fill((byte) 0); // The file may have shrunk meanwhile.
        for (int rank = 0; rank < peers.size(); rank++) {
          decode(rank);
          theirs.move(memory, reply.memory(), reply.starts()[rank], true);
        }
      }

      void unpack() {
        for (Share share : shares) {
          Parts from = share.rank == me ? reply : replies;
          long at = from.starts()[share.rank];
          access.data().unpack(share.position - access.position(), share.bytes, from.memory(), at);
        }
      }

      private MemorySegment reserveStretch() {
        for (int rank = 0; rank < peers.size(); rank++) {
          if (came.data(rank) == 0) continue;
          decode(rank);
          start = Math.min(start, theirs.start());
          end = Math.max(end, theirs.end());
        }
        return stretch.reserve(end);
      }

      /** Decodes a rank's pieces, and returns where its message is: one's own has not moved. */
      private Parts decode(int rank) {
        Parts from = rank == me ? out : in;
        theirs.decode(from.memory(), from.starts()[rank], came.pieces(rank));
        return from;
      }
    }
  }

  /** Makes room for a message to or from each rank, with its pieces, its data, or both. */
  private Parts lay(Scratch room, Sizes sizes, boolean pieces, boolean data) {
    long[] starts = new long[peers.size()];
    long[] lengths = new long[peers.size()];
    long total = 0;
    for (int rank = 0; rank < starts.length; rank++) {
      starts[rank] = total;
      lengths[rank] = (pieces ? sizes.pieces(rank) : 0) + (data ? sizes.data(rank) : 0);
      total += lengths[rank];
    }
    return new Parts(room.reserve(total), starts, lengths);
  }
}
