package dev.cohort.mpi;

import static dev.cohort.mpi.window.Exposure.GUARD_BYTES;

import dev.cohort.mpi.Window.Flavor;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.window.Exposure;
import dev.cohort.mpi.window.Regions;
import dev.cohort.mpi.window.Remote;
import dev.cohort.mpi.window.Server;
import dev.cohort.mpi.window.Target;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a window's parts, together with the other ranks. If one rank fails, all throw. */
final class WindowCreation {
  // What each rank tells the others.
  private static final int FAILURE = 0;
  private static final int BYTES = 1;
  private static final int UNIT = 2;
  private static final int ELEMENT = 3;
  private static final int BLOCK = 4;
  private static final int FIELDS = 5;

  final Comm parent;
  final Flavor flavor;

  /** For the window's own collective calls. */
  final Comm line;

  final Regions regions;
  final WindowOperators operators;
  final Target[] targets;

  /** The data of all ranks, in a shared window. */
  @Nullable MemorySegment whole;

  private final List<Block> blocks = new ArrayList<>();
  private final long[] mine = new long[FIELDS];
  private final long[] all;
  private final @Nullable Exposure[] reachable;

  private WindowCreation(Comm parent, Flavor flavor, Context context) {
    this.parent = parent;
    this.flavor = flavor;
    line = parent.unhandled(context);
    line.dossier.purpose = parent.dossier.purpose.isEmpty() ? "a window" : parent.dossier.purpose;
    regions = new Regions(flavor == Flavor.DYNAMIC);
    operators = new WindowOperators(parent.owner.application);
    targets = new Target[parent.size()];
    all = new long[FIELDS * parent.size()];
    reachable = new Exposure[parent.size()];
  }

  /** Makes a window, in which this rank's part is what a step describes. */
  static Window create(Comm parent, String call, Flavor flavor, Consumer<WindowCreation> own) {
    if (Interception.sees(parent)) {
      return Interception.around(
          parent, call, Interceptor.Mode.BLOCKING, () -> create(parent, call, flavor, own));
    }
    parent.requireIntra(call);
    var creation = new WindowCreation(parent, flavor, Creation.duplicate(parent, call));
    try {
      creation.agree(() -> own.accept(creation));
      creation.connect();
      return new Window(creation);
    } catch (MpiException e) {
      creation.release();
      throw parent.raise(call, e);
    }
  }

  void describe(long bytes, long unit, int element) {
    if (unit < 1) {
      throw new MpiException(ErrorClass.DISP, "the displacement unit " + unit + " is not positive");
    }
    mine[BYTES] = bytes;
    mine[UNIT] = unit;
    mine[ELEMENT] = element;
  }

  /** Describes memory that is yet to be allocated. */
  void allocate(long count, long unit, int element, long bytesEach) {
    if (count < 0) {
      throw new MpiException(ErrorClass.SIZE, "size " + count + " is negative");
    }
    describe(Sizes.times(count, bytesEach), unit, element);
    if (flavor == Flavor.ALLOCATED) {
      reachable[parent.rank()] = guarded(newBlock(Sizes.plus(GUARD_BYTES, mine[BYTES])));
    }
  }

  /** Adds the memory from a buffer's origin to its highest element, and returns its address. */
  long expose(Buf<?> memory) {
    long bytes = extentOf(memory);
    return regions.add(memory.base, memory.offset, bytes);
  }

  static long extentOf(Buf<?> memory) {
    if (memory == null) {
      throw new MpiException(ErrorClass.BUFFER, "the memory is null; for none, give Buf.empty()");
    }
    if (memory.packedSize() == 0) {
      return 0;
    }
    long bytes = memory.type.high(memory.count);
    // Gaps among mixed primitives are padding. Any others are data that the user has not offered.
    boolean gaps =
        bytes != memory.packedSize()
            && memory.type.signature(memory.type.size()) == memory.type.element();
    if (gaps || memory.type.low(memory.count) != 0) {
      throw new MpiException(
          ErrorClass.TYPE, "a window's memory must be consecutive, unlike " + memory);
    }
    return bytes;
  }

  private void connect() {
    int self = parent.rank();
    if (flavor == Flavor.SHARED) {
      agree(this::allocateForAll);
    }
    agree(
        () -> {
          switch (flavor) {
            case SHARED -> divide(self == 0 ? blocks.getFirst().segment : attach(0));
            case ALLOCATED -> attachNeighbours();
            case CREATED, DYNAMIC -> reachable[self] = new Exposure(regions);
          }
          var server = new Server(line.context, Objects.requireNonNull(reachable[self]), operators);
          parent.engine.serve(line.context.id(), server);
        });
    for (int rank = 0; rank < targets.length; rank++) {
      var remote = new Remote(parent.engine, line.context, rank);
      int element = (int) of(rank, ELEMENT);
      targets[rank] = new Target(of(rank, BYTES), of(rank, UNIT), element, reachable[rank], remote);
    }
  }

  private void attachNeighbours() {
    for (int rank = 0; rank < reachable.length; rank++) {
      if (rank != parent.rank() && sharesHeap(rank)) {
        reachable[rank] = guarded(attach(rank));
      }
    }
  }

  private static Exposure guarded(MemorySegment block) {
    return new Exposure(block.asSlice(0, GUARD_BYTES), block.asSlice(GUARD_BYTES));
  }

  /** One block holds all ranks' locks, and then their data with no gaps. */
  private void allocateForAll() {
    long bytes = (long) GUARD_BYTES * targets.length;
    for (int rank = 0; rank < targets.length; rank++) {
      if (!sharesHeap(rank)) {
        throw new MpiException(
            ErrorClass.RMA_SHARED,
            "rank "
                + rank
                + " shares no memory with this one; use a communicator from splitShared");
      }
      bytes = Sizes.plus(bytes, of(rank, BYTES));
    }
    if (parent.rank() == 0) {
      newBlock(bytes);
    }
  }

  private void divide(MemorySegment block) {
    MemorySegment data = block.asSlice((long) GUARD_BYTES * targets.length);
    whole = data;
    long at = 0;
    for (int rank = 0; rank < targets.length; rank++) {
      MemorySegment guards = block.asSlice((long) GUARD_BYTES * rank, GUARD_BYTES);
      reachable[rank] = new Exposure(guards, data.asSlice(at, of(rank, BYTES)));
      at += of(rank, BYTES);
    }
  }

  private MemorySegment newBlock(long bytes) {
    blocks.add(heap().allocateForHost(bytes, parent.owner.world.size()));
    mine[BLOCK] = blocks.getLast().name;
    return blocks.getLast().segment;
  }

  private MemorySegment attach(int rank) {
    blocks.add(heap().attach(of(rank, BLOCK)));
    return blocks.getLast().segment;
  }

  /** Takes a step, and then learns what all ranks have to tell. */
  private void agree(Runnable step) {
    MpiException failure = null;
    try {
      step.run();
    } catch (MpiException e) {
      failure = e;
      mine[FAILURE] = e.errorClass().code().number();
    }
    line.allGather(Buf.of(mine), Buf.of(all));
    if (failure != null) {
      throw failure;
    }
    for (int rank = 0; rank < targets.length; rank++) {
      if (of(rank, FAILURE) != 0) {
        ErrorClass theirs = ErrorClass.standard((int) of(rank, FAILURE));
        throw new MpiException(theirs, "on rank " + rank + ", " + theirs.code().description());
      }
    }
  }

  /** Lets go of all that the window has, and then throws if an operation uses its memory. */
  void release() {
    parent.engine.serve(line.context.id(), null);
    regions.clear();
    line.close();
    MpiException pending = null;
    for (Block block : blocks) {
      try {
        heap().free(block.segment);
      } catch (MpiException e) {
        pending = e;
      }
    }
    if (pending != null) {
      throw pending;
    }
  }

  private long of(int rank, int field) {
    return all[FIELDS * rank + field];
  }

  private boolean sharesHeap(int rank) {
    return parent.engine.sharesHeap(line.context.peer(rank));
  }

  private Heap heap() {
    return parent.owner.heap;
  }
}
