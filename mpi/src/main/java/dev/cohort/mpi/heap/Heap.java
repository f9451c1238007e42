package dev.cohort.mpi.heap;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One rank's part in its host's shared heap. Any thread may use it, but for {@link #view}. */
public final class Heap implements AutoCloseable {
  /** The name of a block that no other rank can reach. */
  public static final long UNNAMED = 0;

  /**
   * A message up to this length is quicker through the transport, so such a block needs no file.
   */
  public static final int LONGEST_UNSHARED = 8192;

  static final String PREFIX = "block-";

  private static final int SERIAL_BITS = 40;
  private static final int CACHE_LINE = 64;
  private static final int MOST_VIEWS = 1024;

  /** What keeps a block's memory: a file, or else an arena. */
  private record Holding(@Nullable BlockFile file, @Nullable Arena arena) {
    void release(boolean unused) {
      if (file != null) {
        file.release(unused);
      } else if (arena != null) {
        arena.close();
      }
    }
  }

  private final Path folder;
  private final int rank;
  private final AtomicLong serials = new AtomicLong();
  private final Map<Block, Holding> holdings = new ConcurrentHashMap<>();
  private final SequencedMap<Long, BlockFile> views = new LinkedHashMap<>(16, 0.75f, true);
  private final Room room;
  private volatile boolean closed;

  /** Makes the heap of a job's rank, in the job's folder on its host. */
  public Heap(Path folder, int rank) {
    this.folder = folder;
    this.rank = rank;
    room = new Room(folder);
  }

  /** Returns zeros that all of a job's ranks may attach. Those of other hosts cannot find them. */
  public Block allocateForHost(long bytes, int jobSize) {
    var members = new BitSet();
    members.set(0, jobSize);
    return allocate(bytes, members);
  }

  /** Returns zeros that some of the job's ranks may attach. */
  public Block allocate(long bytes, BitSet members) {
    requireOpen();
    if (bytes < 0) {
      throw new MpiException(ErrorClass.SIZE, "size " + bytes + " is negative");
    }
    try {
      room.require(bytes);
      if (bytes <= LONGEST_UNSHARED && members.isEmpty()) {
        Arena arena = Arena.ofShared();
        return hold(arena.allocate(bytes, CACHE_LINE), UNNAMED, new Holding(null, arena));
      }
      long name = (long) rank << SERIAL_BITS | serials.incrementAndGet();
      BlockFile file = BlockFile.create(path(name), bytes, members);
      return hold(file.data, name, new Holding(file, null));
    } catch (IOException | OutOfMemoryError e) {
      throw new MpiException(
          ErrorClass.NO_MEM, "no shared memory for " + bytes + " bytes: " + e.getMessage(), e);
    }
  }

  /** Holds a block that some rank has allocated. */
  public Block attach(long name) {
    requireOpen();
    BlockFile file;
    try {
      file = BlockFile.map(path(name));
    } catch (NoSuchFileException e) {
      throw gone(name);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.NO_MEM, "cannot map the block: " + e.getMessage(), e);
    }
    boolean member = file.members().get(rank);
    if (member && file.tryHold()) {
      return hold(file.data, name, new Holding(file, null));
    }
    file.unmap();
    throw member
        ? gone(name)
        : new MpiException(ErrorClass.RMA_SHARED, "the block is not shared with this rank");
  }

  private static MpiException gone(long name) {
    return new MpiException(
        ErrorClass.BASE,
        "no block has the handle " + name + ": it has been freed, or is on another host");
  }

  private Block hold(MemorySegment segment, long name, Holding holding) {
    var block = new Block(segment, this, name);
    holdings.put(block, holding);
    return block;
  }

  /** Returns the name by which other ranks attach a block. */
  public long handle(MemorySegment segment) {
    Block block = find(segment);
    Holding holding = holdings.get(block);
    if (holding == null || holding.file == null || holding.file.members().isEmpty()) {
      throw new MpiException(ErrorClass.RMA_SHARED, "the block is private");
    }
    return block.name;
  }

  /** Lets go of a block, which lasts until all that hold it have. */
  public void free(MemorySegment segment) {
    Block block = find(segment);
    if (!block.tryRetire()) {
      throw new MpiException(
          ErrorClass.PENDING, "a window, or a request that no call has completed, uses the block");
    }
    Holding holding = holdings.remove(block);
    if (holding != null) {
      holding.release(true);
    }
  }

  private Block find(MemorySegment segment) {
    Block block = Block.of(segment);
    if (block == null || block.heap != this) {
      throw new MpiException(
          ErrorClass.BASE,
          segment.scope().isAlive()
              ? "the segment is not from this rank's shared heap"
              : "the segment has been freed");
    }
    if (!segment.equals(block.segment)) {
      throw new MpiException(
          ErrorClass.BASE,
          "the segment is not the start of a block, but a slice or a window's memory");
    }
    return block;
  }

  /** Returns the name of the block in which a span's packed bytes lie as they are, or UNNAMED. */
  public long nameOf(Span span) {
    Block block = span.block();
    return block != null && block.heap == this ? block.name : UNNAMED;
  }

  /**
   * Returns a block that another rank has pinned for a message, or null if it cannot be mapped. One
   * thread at a time may call this, and the result serves until the next call.
   */
  public @Nullable MemorySegment view(long name) {
    BlockFile file = views.get(name);
    if (file == null) {
      if (views.size() == MOST_VIEWS) {
        views.pollFirstEntry().getValue().unmap();
      }
      try {
        file = BlockFile.map(path(name));
      } catch (IOException e) {
        return null;
      }
      views.put(name, file);
    }
    return file.data;
  }

  /** Lets go of everything. Nothing may call {@link #view} during or after this. */
  @Override
  public void close() {
    closed = true;
    for (Block block : List.copyOf(holdings.keySet())) {
      Holding holding = holdings.remove(block);
      block.forget();
      if (holding != null) {
        holding.release(false);
      }
    }
    while (!views.isEmpty()) {
      views.pollFirstEntry().getValue().unmap();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new MpiException(ErrorClass.OTHER, "MPI has ended on this rank");
    }
  }

  private Path path(long name) {
    return folder.resolve(PREFIX + name);
  }
}
