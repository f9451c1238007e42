import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * One end of the way from one rank to the other: rings of slots, each of which starts with the
 * number of its last use. The ranks take turns, so only the length of one message needs a limit.
 */
final class Pipe {
  private static final int LINE = 64;
  private static final int HEADER = 8;
  private static final int WORD_SLOT = 16;
  private static final int WORD_SLOTS = 1024;
  private static final int PIECE_SLOT = 32 << 10;
  private static final int PIECE_SLOTS = 32;
  private static final int PIECE = PIECE_SLOT - LINE;
  private static final int BYTES = WORD_SLOTS * WORD_SLOT + PIECE_SLOTS * PIECE_SLOT;
  private static final MemorySegment SHARED = Arena.global().allocate(2L * BYTES, 4096);
  private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

  private final long start;
  private long words;
  private long pieces;

  /** How much of the next slot a wait should take from the reader's cache. */
  private long unprepared;

  Pipe(int sender) {
    start = (long) sender * BYTES;
  }

  void putWord(long word) {
    long slot = wordSlot(++words);
    LONG.set(SHARED, slot + HEADER, word);
    LONG.setRelease(SHARED, slot, words);
  }

  long takeWord(Pipe back) {
    long slot = wordSlot(++words);
    await(slot, words, back);
    return (long) LONG.get(SHARED, slot + HEADER);
  }

  void put(MemorySegment from) {
    if (from.byteSize() > PIECE * (PIECE_SLOTS / 2)) {
      throw new IllegalArgumentException("a message may fill only half the ring");
    }
    for (long at = 0; at < from.byteSize(); at += PIECE) {
      long slot = pieceSlot(++pieces);
      long bytes = Math.min(PIECE, from.byteSize() - at);
      MemorySegment.copy(from, at, SHARED, slot + LINE, bytes);
      LONG.setRelease(SHARED, slot, pieces);
      unprepared = bytes & -LINE;
    }
  }

  void take(MemorySegment into, Pipe back) {
    for (long at = 0; at < into.byteSize(); at += PIECE) {
      long slot = pieceSlot(++pieces);
      await(slot, pieces, back);
      MemorySegment.copy(SHARED, slot + LINE, into, at, Math.min(PIECE, into.byteSize() - at));
    }
  }

  private static void await(long slot, long number, Pipe back) {
    while ((long) LONG.getAcquire(SHARED, slot) != number) {
      for (int lines = 0; lines < 8 && back.unprepared > 0; lines++, back.unprepared -= LINE) {
        LONG.set(SHARED, back.pieceSlot(back.pieces + 1) + back.unprepared, 0L);
      }
    }
  }

  private long wordSlot(long number) {
    return start + (number & (WORD_SLOTS - 1)) * WORD_SLOT;
  }

  private long pieceSlot(long number) {
    return start + WORD_SLOTS * WORD_SLOT + (number & (PIECE_SLOTS - 1)) * PIECE_SLOT;
  }
}
