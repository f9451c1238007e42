package dev.cohort.mpi;

import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.window.Exposure;
import dev.cohort.mpi.window.Target;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;

/**
 * Memory that each rank of a communicator opens to the others, which access it with no call by its
 * owner: {@code MPI_Win}. Its accesses and synchronisations are in its superclasses.
 *
 * <p>All ranks make a window together, and {@link #free} it together. It is not {@link
 * AutoCloseable}, because a rank that is failing must not wait for the others.
 */
public final class Window extends WindowEpochs {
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

  private final Async async = new Async(this);
  private final Attributes attributes;
  private volatile ErrorHandler errorHandler;

  Window(WindowCreation parts) {
    super(parts);
    Comm parent = parts.parent;
    attributes = new Attributes(parent);
    errorHandler = parent.errorHandler();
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
    local("detach", Interception.returning(() -> requireDynamic().regions.remove(displacement)));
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
    requireOperator("register", op);
    synchronize(
        "register",
        Mpi.UNDEFINED,
        () -> {
          operators.register(op);
          meet(parts.line, Purpose.REGISTER);
        });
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
          meet(parts.line, Purpose.FREE);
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

  private WindowCreation requireDynamic() {
    requireFlavor(flavor() == Flavor.DYNAMIC, "dynamic");
    return parts;
  }

  private static void requireFlavor(boolean holds, String wanted) {
    if (!holds) {
      throw new MpiException(ErrorClass.RMA_FLAVOR, "the window is not " + wanted);
    }
  }
}
