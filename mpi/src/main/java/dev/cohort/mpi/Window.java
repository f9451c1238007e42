package dev.cohort.mpi;

import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.window.Epochs;
import dev.cohort.mpi.window.Exposure;
import dev.cohort.mpi.window.Synchronizer;
import dev.cohort.mpi.window.Target;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Memory that each rank of a communicator opens to the others, which access it with no call by its
 * owner: {@code MPI_Win}. The accesses are in the superclasses, and need an open epoch.
 *
 * <p>All ranks make a window together, and {@link #free} it together. It is not {@link
 * AutoCloseable}, because a rank that is failing must not wait for the others.
 */
public final class Window extends WindowAtomics {
  /** Where a window's memory comes from. */
  public enum Flavor {
    CREATED,
    ALLOCATED,
    SHARED,
    DYNAMIC
  }

  /** A lock that has been taken. Closing it unlocks, unless that has been done. */
  public interface Lock extends AutoCloseable {
    @Override
    void close();
  }

  /** A view of a window whose accesses return a request. */
  public static final class Async extends WindowOperations<Request> {
    private final Window window;

    private Async(Window window) {
      this.window = window;
    }

    @Override
    Window window() {
      return window;
    }

    @Override
    Accessing accessing(int rank) {
      return new Accessing();
    }

    @Override
    Request run(Accessing accessing) {
      return Request.launch(new Request(accessing));
    }

    @Override
    Request done() {
      return new Request(window.face, null, Operation.COMPLETED);
    }
  }

  /** Stands for the window wherever a call needs a communicator. It has the name and the hints. */
  final Comm face;

  final Epochs epochs;
  final WindowShortcut shortcut;
  final WindowOperators operators;

  private final WindowCreation parts;
  private final Target[] targets;
  private final Synchronizer synchronizer;
  private final Async async = new Async(this);
  private final Attributes attributes;
  private volatile ErrorHandler errorHandler;
  private boolean freed;

  Window(WindowCreation parts) {
    Comm parent = parts.parent;
    this.parts = parts;
    targets = parts.targets;
    operators = parts.operators;
    synchronizer = new Synchronizer(parent.engine, targets);
    epochs = synchronizer.epochs;
    shortcut = new WindowShortcut(parent.owner, targets, epochs);
    attributes = new Attributes(parent);
    errorHandler = parent.errorHandler();
    face = new Comm(parent.owner, parts.line.context, null);
    face.setErrorHandler((_, error) -> errorHandler.handle(parent, error));
  }

  /**
   * Makes a window over the caller's own memory: {@code MPI_Win_create}. Displacements count the
   * buffer's instances.
   */
  public static Window create(Comm comm, Buf<?> memory) {
    return create(comm, memory, memory == null ? 1 : Math.max(memory.type.extent(), 1));
  }

  /** The same, with displacements in units of so many bytes. */
  public static Window create(Comm comm, Buf<?> memory, long displacementUnit) {
    return WindowCreation.create(
        comm,
        "Window.create",
        Flavor.CREATED,
        own -> {
          own.describe(WindowCreation.extentOf(memory), displacementUnit, memory.type.element());
          own.expose(memory);
        });
  }

  /**
   * Makes a window over new {@link #memory()}, all zeros, which ranks of one host access directly:
   * {@code MPI_Win_allocate}. Displacements count instances of the datatype.
   */
  public static Window allocate(Comm comm, long count, Datatype<?> datatype) {
    return allocate(comm, Flavor.ALLOCATED, count, datatype);
  }

  /** The same, for bytes that may hold any types. */
  public static Window allocate(Comm comm, long bytes, long displacementUnit) {
    return allocate(comm, Flavor.ALLOCATED, bytes, displacementUnit, 0, 1);
  }

  /**
   * Like {@link #allocate}, for ranks that all share memory, with their parts side by side in
   * {@link #sharedMemory}: {@code MPI_Win_allocate_shared}.
   */
  public static Window allocateShared(Comm comm, long count, Datatype<?> datatype) {
    return allocate(comm, Flavor.SHARED, count, datatype);
  }

  /** The same, for bytes that may hold any types. */
  public static Window allocateShared(Comm comm, long bytes, long displacementUnit) {
    return allocate(comm, Flavor.SHARED, bytes, displacementUnit, 0, 1);
  }

  private static Window allocate(Comm comm, Flavor flavor, long count, Datatype<?> datatype) {
    long extent = datatype.extent();
    return allocate(comm, flavor, count, extent, datatype.map.element(), extent);
  }

  private static Window allocate(
      Comm comm, Flavor flavor, long count, long unit, int element, long bytesEach) {
    String call = flavor == Flavor.SHARED ? "Window.allocateShared" : "Window.allocate";
    return WindowCreation.create(
        comm, call, flavor, own -> own.allocate(count, unit, element, bytesEach));
  }

  /**
   * Makes a window to which each rank may {@link #attach} memory: {@code MPI_Win_create_dynamic}.
   */
  public static Window dynamic(Comm comm) {
    return WindowCreation.create(
        comm, "Window.dynamic", Flavor.DYNAMIC, own -> own.describe(Target.DYNAMIC, 1, 0));
  }

  /**
   * Adds memory to a dynamic window, with no call by other ranks: {@code MPI_Win_attach}.
   *
   * @return the displacement of its first byte, for other ranks to learn by any message
   */
  public long attach(Buf<?> memory) {
    return local("attach", () -> requireDynamic().expose(memory));
  }

  /** Removes the memory for which {@link #attach} gave a displacement: {@code MPI_Win_detach}. */
  public void detach(long displacement) {
    local("detach", returning(() -> requireDynamic().regions.remove(displacement)));
  }

  /** Returns this rank's part of an allocated or shared window. */
  public MemorySegment memory() {
    return memory(face.rank());
  }

  /** Returns the part of a rank that shares memory with this one: {@code MPI_Win_shared_query}. */
  public MemorySegment memory(int rank) {
    return local(
        "memory",
        () -> {
          Exposure direct = target(rank).direct();
          requireFlavor(flavor() == Flavor.ALLOCATED || flavor() == Flavor.SHARED, "allocated");
          if (direct == null || direct.plain == null) {
            throw new MpiException(
                ErrorClass.RMA_SHARED, "rank " + rank + " shares no memory with this one");
          }
          return direct.plain.memory;
        });
  }

  /** Returns the parts of all ranks of a shared window, one after another. */
  public MemorySegment sharedMemory() {
    return local(
        "sharedMemory",
        () -> {
          requireFlavor(flavor() == Flavor.SHARED, "shared");
          return Objects.requireNonNull(parts.whole);
        });
  }

  /** Returns a view whose accesses return a request. */
  public Async async() {
    return async;
  }

  /**
   * Lets accumulating calls use a user's operator. All ranks call this together, each with its own
   * copy. It runs on any thread of the origin or the target, and may not call MPI.
   */
  public void register(Op<?> op) {
    synchronize(
        "register",
        Mpi.UNDEFINED,
        () -> {
          operators.register(op);
          parts.line.barrier();
        });
  }

  /**
   * Completes all ranks' accesses, and opens an epoch for all. All call it: {@code MPI_Win_fence}.
   */
  public void fence() {
    synchronize("fence", Mpi.UNDEFINED, () -> synchronizer.fence(true, parts.line::barrier));
  }

  /**
   * Runs accesses between two fences, and leaves no epoch open. If they throw, so does this, with
   * no wait for other ranks: the second fence then goes on in the background.
   */
  public void fence(Consumer<Window> accesses) {
    fence();
    try {
      accesses.accept(this);
    } catch (RuntimeException | Error failure) {
      try {
        synchronize("fence", Mpi.UNDEFINED, () -> synchronizer.fence(false, this::startBarrier));
      } catch (MpiException another) {
        failure.addSuppressed(another);
      }
      throw failure;
    }
    synchronize("fence", Mpi.UNDEFINED, () -> synchronizer.fence(false, parts.line::barrier));
  }

  private void startBarrier() {
    var _ = parts.line.async().barrier().future();
  }

  /** Opens this rank's memory to some origins, with no waiting: {@code MPI_Win_post}. */
  public void post(Group origins) {
    synchronize("post", Mpi.UNDEFINED, () -> synchronizer.post(ranksOf(origins)));
  }

  /** Waits until some targets have posted, and opens an epoch for them: {@code MPI_Win_start}. */
  public void start(Group targets) {
    synchronize("start", Mpi.UNDEFINED, () -> synchronizer.start(ranksOf(targets)));
  }

  /** Completes the accesses since {@link #start}, and ends that epoch: {@code MPI_Win_complete}. */
  public void complete() {
    synchronize("complete", Mpi.UNDEFINED, synchronizer::complete);
  }

  /** Waits until the origins of {@link #post} have completed: {@code MPI_Win_wait}. */
  public void await() {
    synchronize("await", Mpi.UNDEFINED, () -> synchronizer.endExposure(true));
  }

  /** Does as {@link #await} if that takes no waiting, and says whether: {@code MPI_Win_test}. */
  public boolean test() {
    return seen("test", Mpi.UNDEFINED, () -> synchronizer.endExposure(false));
  }

  /** Waits for the exclusive lock on a rank's part, and opens an epoch: {@code MPI_Win_lock}. */
  public Lock lock(int rank) {
    return lock("lock", rank, true);
  }

  /** The same, for a lock that others may share: {@code MPI_Win_lock}. */
  public Lock lockShared(int rank) {
    return lock("lockShared", rank, false);
  }

  private Lock lock(String call, int rank, boolean exclusive) {
    synchronizeWith(call, rank, () -> synchronizer.lock(rank, exclusive));
    return closing(rank, () -> unlock(rank));
  }

  /** Completes the accesses to a rank, and gives up its lock: {@code MPI_Win_unlock}. */
  public void unlock(int rank) {
    synchronizeWith("unlock", rank, () -> synchronizer.unlock(rank));
  }

  /** Takes a shared lock on every rank's part, with no call by them: {@code MPI_Win_lock_all}. */
  public Lock lockAll() {
    synchronize("lockAll", Mpi.UNDEFINED, synchronizer::lockAll);
    return closing(0, this::unlockAll);
  }

  /** Returns a lock that unlocks only while its own epoch lasts, and so never a later one. */
  private Lock closing(int rank, Runnable unlock) {
    if (rank == Mpi.PROC_NULL) {
      return () -> {};
    }
    long epoch = epochs.numberAt(rank);
    return () -> {
      if (epochs.numberAt(rank) == epoch) {
        unlock.run();
      }
    };
  }

  /** Completes all accesses, and gives up those locks: {@code MPI_Win_unlock_all}. */
  public void unlockAll() {
    synchronize("unlockAll", Mpi.UNDEFINED, synchronizer::unlockAll);
  }

  /** Completes the accesses to a rank so far, and leaves the epoch open: {@code MPI_Win_flush}. */
  public void flush(int rank) {
    if (!shortcut.flush(rank)) {
      synchronizeWith("flush", rank, () -> synchronizer.flush(rank, false));
    }
  }

  /** The same, for all ranks: {@code MPI_Win_flush_all}. */
  public void flushAll() {
    synchronize("flushAll", Mpi.UNDEFINED, synchronizer::flushAll);
  }

  /** Waits until the buffers of the accesses to a rank are free: {@code MPI_Win_flush_local}. */
  public void flushLocal(int rank) {
    synchronizeWith("flushLocal", rank, () -> synchronizer.flush(rank, true));
  }

  /** The same, for all ranks: {@code MPI_Win_flush_local_all}. */
  public void flushLocalAll() {
    synchronize("flushLocalAll", Mpi.UNDEFINED, synchronizer::flushAll);
  }

  /**
   * Orders this thread's own loads and stores in the window against other ranks' accesses: {@code
   * MPI_Win_sync}.
   */
  public void sync() {
    synchronize("sync", Mpi.UNDEFINED, VarHandle::fullFence);
  }

  /**
   * Waits until all ranks have called this, and frees the window and any memory that it allocated:
   * {@code MPI_Win_free}. The caller's epochs must have ended.
   */
  public void free() {
    synchronize(
        "free",
        Mpi.UNDEFINED,
        () -> {
          epochs.requireAllEnded();
          parts.line.barrier();
          try {
            Interception.asUser(attributes::clear);
          } finally {
            freed = true;
            parts.release();
          }
        });
  }

  /** Returns the window's ranks: {@code MPI_Win_get_group}. */
  public Group group() {
    return face.group();
  }

  /** Returns how the window was made. */
  public Flavor flavor() {
    return parts.flavor;
  }

  /** Returns the size of a rank's part in bytes, which in a dynamic window is 0. */
  public long bytes(int rank) {
    return local("bytes", () -> Math.max(target(rank).bytes(), 0));
  }

  /** Returns how many bytes a displacement of 1 stands for in a rank's part. */
  public long displacementUnit(int rank) {
    return local("displacementUnit", () -> target(rank).unit());
  }

  /** Returns the name, which is empty until it is set: {@code MPI_Win_get_name}. */
  public String name() {
    return face.name();
  }

  /** Names this on the calling rank: {@code MPI_Win_set_name}. */
  public void setName(String name) {
    face.setName(name);
  }

  /** Returns the hints that have been set: {@code MPI_Win_get_info}. */
  public Map<String, String> info() {
    return face.info();
  }

  /** Adds hints, none of which changes what Cohort does: {@code MPI_Win_set_info}. */
  public void setInfo(Map<String, String> hints) {
    face.setInfo(hints);
  }

  /** Returns the values that are cached on this window. Callbacks get its communicator. */
  public Attributes attributes() {
    return attributes;
  }

  /** Returns the error handler, at first the communicator's: {@code MPI_Win_get_errhandler}. */
  public ErrorHandler errorHandler() {
    return errorHandler;
  }

  /** Sets the handler, which gets the window's communicator: {@code MPI_Win_set_errhandler}. */
  public void setErrorHandler(ErrorHandler handler) {
    errorHandler = handler;
  }

  /**
   * Passes an error to the handler, and returns it for throwing: {@code MPI_Win_call_errhandler}.
   */
  public MpiException raise(MpiException error) {
    return face.raise(error);
  }

  @Override
  Window window() {
    return this;
  }

  @Override
  Accessing accessing(int rank) {
    return isDirect(rank) ? face.owner.workspace().accessing() : new Accessing();
  }

  @Override
  @Nullable Void run(Accessing accessing) {
    accessing.issue();
    return null;
  }

  @Override
  @Nullable Void done() {
    return null;
  }

  boolean isDirect(int rank) {
    return rank >= 0 && rank < targets.length && targets[rank].direct() != null;
  }

  Target target(int rank) {
    Arguments.requireRank(face.context, ErrorClass.RANK, "target", rank);
    return targets[rank];
  }

  void requireLive() {
    if (freed) {
      throw new MpiException(ErrorClass.WIN, "the window has been freed");
    }
  }

  private WindowCreation requireDynamic() {
    requireFlavor(flavor() == Flavor.DYNAMIC, "dynamic");
    return parts;
  }

  private static void requireFlavor(boolean holds, String wanted) {
    if (!holds) {
      throw new MpiException(ErrorClass.RMA_FLAVOR, "the window is not " + wanted);
    }
  }

  private int[] ranksOf(Group group) {
    int[] ranks = group.translate(group(), IntStream.range(0, group.size()).toArray());
    if (IntStream.of(ranks).anyMatch(rank -> rank == Mpi.UNDEFINED)) {
      throw new MpiException(ErrorClass.GROUP, "the group has ranks that the window lacks");
    }
    return ranks;
  }

  private void synchronizeWith(String call, int rank, Runnable body) {
    synchronize(
        call,
        rank,
        () -> {
          if (rank != Mpi.PROC_NULL) {
            target(rank);
            body.run();
          }
        });
  }

  private void synchronize(String call, int rank, Runnable body) {
    seen(call, rank, returning(body));
  }

  /** Makes a call that an interceptor sees. */
  private <T> T seen(String call, int rank, Supplier<T> body) {
    return Interception.around(face, call, rank, Mpi.UNDEFINED, () -> local(call, body));
  }

  private <T> T local(String call, Supplier<T> body) {
    try {
      requireLive();
      return body.get();
    } catch (MpiException e) {
      throw face.raise(call, e);
    }
  }

  private static Supplier<Boolean> returning(Runnable body) {
    return () -> {
      body.run();
      return true;
    };
  }
}
