package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Window;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks access: {@code MPI_Win}. Sizes and displacement units count the elements
 * of the buffer that is given with them. Assertions change nothing.
 */
public final class Win extends WinAccesses implements Freeable {
  public static final int WIN_NULL = 0;
  public static final int FLAVOR_PRIVATE = 0;
  public static final int FLAVOR_SHARED = 1;

  private final Attributes attributes = new Attributes();
  private final Map<Object, Long> attached = Collections.synchronizedMap(new IdentityHashMap<>());
  private final Window core;

  /** {@code MPI_Win_create}. */
  public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
    this((Object) base, size, dispUnit, info, comm);
  }

  /** The same, for arrays too. */
  public Win(Object base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
    this(comm, info, () -> Window.create(comm.core(), view(base, size), bytes(base, dispUnit)));
    if (base instanceof Buffer nio && nio.isDirect()) {
      attributes.predefine(MPI.WIN_BASE, MemorySegment.ofBuffer(nio.duplicate().clear()).address());
    }
  }

  /**
   * {@code MPI_Win_allocate}, or for {@link #FLAVOR_SHARED} {@code MPI_Win_allocate_shared}.
   *
   * @param base gives only the element type; the memory is {@code cohort().memory()}
   */
  public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor)
      throws MPIException {
    this(
        comm,
        info,
        () ->
            flavor == FLAVOR_SHARED
                ? Window.allocateShared(comm.core(), bytes(base, size), bytes(base, dispUnit))
                : Window.allocate(comm.core(), bytes(base, size), bytes(base, dispUnit)));
    attributes.predefine(MPI.WIN_BASE, core.memory().address());
  }

  /** {@code MPI_Win_create_dynamic}. */
  public Win(Info info, Comm comm) throws MPIException {
    this(comm, info, () -> Window.dynamic(comm.core()));
  }

  private Win(Comm comm, Info info, Supplier<Window> maker) throws MPIException {
    core = comm.guard.get(maker);
    core.setInfo(Info.hintsOf(info));
    attributes.predefine(MPI.WIN_BASE, 0L);
    attributes.predefine(MPI.WIN_SIZE, DIALECT.countOut(core.bytes(comm.getRank())));
    attributes.predefine(
        MPI.WIN_DISP_UNIT, DIALECT.countOut(core.displacementUnit(comm.getRank())));
  }

  /** Returns this same window in Cohort's own API. */
  public Window cohort() {
    return core;
  }

  @Override
  Window core() {
    return core;
  }

  /** {@code MPI_Win_attach}. */
  public void attach(Buffer base, int size) throws MPIException {
    attach((Object) base, size);
  }

  /** The same, for arrays too. */
  public void attach(Object base, int size) throws MPIException {
    attached.put(base, guard.get(() -> core.attach(view(base, size))));
  }

  /** {@code MPI_Win_detach}. */
  public void detach(Buffer base) throws MPIException {
    detach((Object) base);
  }

  /** The same, for arrays too. */
  public void detach(Object base) throws MPIException {
    guard.run(
        () -> core.detach(Guard.live(attached.remove(base), ErrorClass.RMA_ATTACH, "attachment")));
  }

  /** {@code MPI_Win_fence}. */
  public void fence(int assertion) throws MPIException {
    guard.run(() -> core.fence());
  }

  /** {@code MPI_Win_start}. */
  public void start(Group group, int assertion) throws MPIException {
    guard.run(() -> core.start(group.core()));
  }

  /** {@code MPI_Win_complete}. */
  public void complete() throws MPIException {
    guard.run(() -> core.complete());
  }

  /** {@code MPI_Win_post}. */
  public void post(Group group, int assertion) throws MPIException {
    guard.run(() -> core.post(group.core()));
  }

  /** {@code MPI_Win_wait}. */
  public void waitFor() throws MPIException {
    guard.run(() -> core.await());
  }

  /** {@code MPI_Win_test}. */
  public boolean test() throws MPIException {
    return guard.get(core::test);
  }

  /** {@code MPI_Win_lock}. */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    requireLocks();
    int target = DIALECT.rankIn(rank);
    var _ =
        guard.get(
            () ->
                switch (lockType) {
                  case MPI.LOCK_EXCLUSIVE -> core.lock(target);
                  case MPI.LOCK_SHARED -> core.lockShared(target);
                  default ->
                      throw new MpiException(ErrorClass.LOCKTYPE, lockType + " is not a lock type");
                });
  }

  /** {@code MPI_Win_unlock}. */
  public void unlock(int rank) throws MPIException {
    guard.run(() -> core.unlock(DIALECT.rankIn(rank)));
  }

  /** {@code MPI_Win_lock_all}. */
  public void lockAll(int assertion) throws MPIException {
    requireLocks();
    var _ = guard.get(core::lockAll);
  }

  /** {@code MPI_Win_unlock_all}. */
  public void unlockAll() throws MPIException {
    guard.run(() -> core.unlockAll());
  }

  /** {@code MPI_Win_flush}. */
  public void flush(int targetRank) throws MPIException {
    try {
      core.flush(DIALECT.rankIn(targetRank));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Win_flush_all}. */
  public void flushAll() throws MPIException {
    guard.run(() -> core.flushAll());
  }

  /** {@code MPI_Win_flush_local}. */
  public void flushLocal(int targetRank) throws MPIException {
    guard.run(() -> core.flushLocal(DIALECT.rankIn(targetRank)));
  }

  /** {@code MPI_Win_flush_local_all}. */
  public void flushLocalAll() throws MPIException {
    guard.run(() -> core.flushLocalAll());
  }

  /** {@code MPI_Win_sync}. */
  public void sync() throws MPIException {
    guard.run(() -> core.sync());
  }

  /** {@code MPI_Win_free}. */
  @Override
  public void free() throws MPIException {
    guard.run(core::free);
  }

  /** {@code MPI_Win_get_group}. */
  public Group getGroup() throws MPIException {
    return new Group(core.group());
  }

  /** {@code MPI_Win_set_name}. */
  public void setName(String name) throws MPIException {
    core.setName(name);
  }

  /** {@code MPI_Win_get_name}. */
  public String getName() throws MPIException {
    return core.name();
  }

  /** {@code MPI_Win_set_info}. */
  public void setInfo(Info info) throws MPIException {
    core.setInfo(Info.hintsOf(info));
  }

  /** {@code MPI_Win_get_info}. */
  public Info getInfo() throws MPIException {
    return new Info(core.info());
  }

  /** {@code MPI_Win_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  /** {@code MPI_Win_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    Attributes.freeKey(keyval);
  }

  /** Keeps a copy of a serializable value: {@code MPI_Win_set_attr}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    guard.run(() -> attributes.set(keyval, value));
  }

  /** Returns null if there is no value: {@code MPI_Win_get_attr}. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return guard.<@Nullable Object>get(() -> attributes.get(keyval));
  }

  /** {@code MPI_Win_delete_attr}. */
  public void deleteAttr(int keyval) throws MPIException {
    guard.run(() -> attributes.delete(keyval));
  }

  /** {@code MPI_Win_set_errhandler}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    guard.handler = Objects.requireNonNull(errhandler);
  }

  /** {@code MPI_Win_get_errhandler}. */
  public Errhandler getErrhandler() throws MPIException {
    return guard.handler;
  }

  /** {@code MPI_Win_call_errhandler}. */
  public void callErrhandler(int errorCode) throws MPIException {
    guard.call(errorCode);
  }

  private void requireLocks() throws MPIException {
    if (Boolean.parseBoolean(core.info().get("no_locks"))) {
      throw guard.raise(new MpiException(ErrorClass.RMA_SYNC, "the window has the hint no_locks"));
    }
  }

  /**
   * A direct buffer is plain bytes, and so takes any datatype. Open MPI lets a window be larger
   * than its buffer; here it ends with the buffer.
   */
  private static Buf<Object> view(Object base, int size) {
    Datatype type = Element.of(base).named("");
    int elements =
        Math.min(size, base instanceof Buffer nio ? nio.capacity() : Array.getLength(base));
    return base instanceof Buffer nio && nio.isDirect()
        ? Memory.view(base, bytes(base, elements), MPI.BYTE)
        : Memory.view(base, elements, type);
  }

  private static long bytes(Object base, long elements) {
    return elements * Element.of(base).bytes;
  }
}
