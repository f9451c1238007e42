package dev.cohort.mpi.collective;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.os.AddressSpace;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of the shared heap that serve all ranks of a call as one working space. A rank keeps
 * those that it has made or used until it ends. The engine's lock guards this.
 *
 * <pre>
 * | the ranks that have yet to leave | the working space |
 * 0                                  128
 * </pre>
 */
public final class Boards {
  private static final VarHandle USERS = JAVA_INT.varHandle();
  private static final int HEADER = 128;

  /** Blocking calls need two, since a rank may begin one while others finish the last. */
  private static final int MOST_OWN = 6;

  /** So that a few boards serve all lengths. */
  private static final long SMALLEST = 2 << 20;

  private final Heap heap;
  private final int jobSize;
  private final List<Block> own = new ArrayList<>();
  private final Map<Long, Block> others = new HashMap<>();

  public Boards(Heap heap, int jobSize) {
    this.heap = heap;
    this.jobSize = jobSize;
  }

  /** Returns a board that is in use until so many ranks have left it, or null if there is none. */
  @Nullable Block book(long bytes, int ranks) {
    Block board = free(bytes);
    if (board != null) {
      USERS.setRelease(board.segment, 0L, ranks);
    }
    return board;
  }

  private @Nullable Block free(long bytes) {
    for (int i = 0; i < own.size(); i++) {
      Block board = own.get(i);
      if (board.segment.byteSize() >= HEADER + bytes
          && (int) USERS.getAcquire(board.segment, 0L) == 0) {
        return board;
      }
    }
    if (own.size() == MOST_OWN) {
      return null;
    }
    try {
      own.add(heap.allocateForHost(HEADER + Math.ceilDiv(bytes, SMALLEST) * SMALLEST, jobSize));
      return own.getLast();
    } catch (MpiException noRoom) {
      return null;
    }
  }

  /** Returns a board that another rank has booked. */
  Block named(long name) {
    Block board = others.get(name);
    if (board == null) {
      board = heap.attach(name);
      others.put(name, board);
    }
    return board;
  }

  static void open(Block board, Span span, long bytes) {
    if (AddressSpace.ALL != null) {
      span.wrap(AddressSpace.ALL, board.segment.address() + HEADER, bytes);
    } else {
      span.wrap(board.segment, HEADER, bytes);
    }
  }

  static void leave(Block board) {
    var _ = (int) USERS.getAndAdd(board.segment, 0L, -1);
  }
}
