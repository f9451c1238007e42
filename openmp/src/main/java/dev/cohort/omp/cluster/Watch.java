package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.guard.Guarded.Deed;
import dev.cohort.omp.cluster.guard.GuardingLoader;
import dev.cohort.omp.cluster.replica.Encoder;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.runtime.Member;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Follows what a program does besides reading and writing, and refuses what could go wrong. */
final class Watch {
  final GuardingLoader loader;

  /** Whether threads that are not the team's may be running on the master. */
  boolean hasOutsiders;

  private final Memory memory;
  private final Defaults defaults = new Defaults();
  private final Set<Deed> deeds = ConcurrentHashMap.newKeySet();
  private final Set<Class<?>> initialising = ConcurrentHashMap.newKeySet();
  private final Queue<Class<?>> unshared = new ConcurrentLinkedQueue<>();
  private final Queue<WeakReference<Object>> threadCells = new ConcurrentLinkedQueue<>();

  Watch(Memory memory, GuardingLoader loader) {
    this.memory = memory;
    this.loader = loader;
  }

  /** Returns whether the calling thread works for a region that runs on all nodes. */
  private boolean isInRegion() {
    return memory.post.node != 0
        || (memory.inRegion && (Member.current().level() > 0 || !deeds.contains(Deed.THREAD)));
  }

  void hear(Deed deed, String where) {
    String fault =
        switch (deed) {
          case THREAD -> "starts a thread in a parallel region; use omp task";
          case ATOMICS -> "uses a VarHandle or field updater in a parallel region; use omp atomic";
          case SETTINGS, SHUTDOWN_HOOK ->
              "changes a setting of the JVM in a parallel region; do that before the region";
          case INPUT ->
              memory.post.node == 0
                  ? null
                  : "reads the standard input on a worker; do that under omp master";
          case PARALLEL_STREAM -> null;
        };
    if (fault != null && isInRegion()) {
      throw memory.post.refuse(where + " " + fault);
    }
    deeds.add(deed);
    if (deed == Deed.SETTINGS) {
      defaults.change();
    }
  }

  void requirePrivate(Object object, String use) {
    if (isInRegion()) {
      String name = memory.compute(() -> memory.replicas.sharedName(object));
      if (name != null) {
        throw memory.post.refuse(
            use
                + " the shared "
                + name
                + ", which orders only one node's threads; use omp critical or omp atomic");
      }
    }
  }

  @Nullable Map<String, @Nullable Object> initialising(Class<?> type) {
    loader.begin(type);
    Map<String, @Nullable Object> values = memory.replicas.staticsOf(type);
    if (values == null && isInRegion()) {
      throw memory.post.refuse(
          "a parallel region is the first to use the class "
              + type.getName()
              + ", whose static initialiser has side effects or reads variables; use the class"
              + " before the region");
    }
    if (values == null) {
      initialising.add(type);
    }
    return values;
  }

  void initialised(Class<?> type) {
    initialising.remove(type);
    unshared.add(type);
  }

  /** Returns whether some class's static fields are not yet fit to be sent. */
  boolean isInInitialiser() {
    // An initialiser that has thrown never says that it is done.
    if (!initialising.isEmpty()
        && StackWalker.getInstance()
            .walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("<clinit>")))) {
      initialising.clear();
    }
    return !initialising.isEmpty();
  }

  /** On the master: gets ready for a fork, and returns the {@link Defaults} that have changed. */
  Out prepareFork() {
    loader.initialiseHarmless();
    hasOutsiders =
        deeds.contains(Deed.THREAD)
            || (deeds.contains(Deed.PARALLEL_STREAM) && !ForkJoinPool.commonPool().isQuiescent());
    memory.pages.pinAll(hasOutsiders);
    return defaults.takeChanges();
  }

  /** On the master: brings all arrays here, if code may run after the workers have gone. */
  void prepareEnd() {
    if (deeds.contains(Deed.THREAD) || deeds.contains(Deed.SHUTDOWN_HOOK)) {
      memory.pages.pinAll(true);
    }
  }

  /** Adds the static fields of the classes that have been initialised since the last fork. */
  void shareStatics(Encoder encoder) {
    for (Class<?> type; (type = unshared.poll()) != null; ) {
      memory.replicas.share(type, encoder);
    }
  }

  void keeps(Object cell) {
    if (memory.post.node != 0 && cell instanceof Object[]) {
      threadCells.add(new WeakReference<>(cell));
    }
  }

  /** Returns the numbers of the shared objects that this worker's threadprivate fields hold. */
  Out heldByThreads() {
    Out ids = new Out();
    if (!threadCells.isEmpty()) {
      threadCells.removeIf(cell -> cell.refersTo(null));
      List<Object> cells = new ArrayList<>();
      threadCells.stream().map(WeakReference::get).filter(Objects::nonNull).forEach(cells::add);
      for (long id : memory.compute(() -> memory.replicas.sharedBelow(cells))) {
        ids.putLong(id);
      }
    }
    return ids;
  }
}
