package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.page.PagedArray;
import dev.cohort.omp.cluster.page.Pages;
import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The objects that all nodes know, by number and by identity. The node's lock guards it.
 *
 * <p>Between regions the master's small objects are all up to date, so at a fork it may forget any
 * that the region cannot reach, and send them anew when another can.
 */
public final class Replicas {
  private static final int NODE_BITS = 20;
  private static final int ELEMENTS_PER_WEIGHT = 256;
  private static final int LEAST_GARBAGE = 64;

  final Post post;
  final ClassLoader loader;
  final List<Replica> all = new ArrayList<>();

  /** The factories of the regions so far, in the order of their first forks. */
  final List<Method> regions = new ArrayList<>();

  private final Pages pages;
  private final Decoder ofNothing = new Decoder(this, 0);
  private final Map<Long, Replica> byId = new HashMap<>();
  private final IdentityHashMap<Object, Replica> byObject = new IdentityHashMap<>();
  private final Set<String> absentNames = ConcurrentHashMap.newKeySet();
  private final Deque<Runnable> fills = new ArrayDeque<>();
  private @Nullable Decoder decoding;
  private long serial;
  private long weightAtSweep;
  private long weightSinceSweep;

  /** Starts with no objects. The loader is that of the program's classes. */
  public Replicas(Post post, Pages pages, ClassLoader loader) {
    this.post = post;
    this.pages = pages;
    this.loader = loader;
  }

  /** Begins an update of what a region, or else sequential code, has changed. */
  public Encoder encoder(boolean inRegion) {
    return new Encoder(this, inRegion);
  }

  /** Adds the static fields of a class that the master has initialised to an update. */
  public void share(Class<?> type, Encoder encoder) {
    encoder.define(type, Shape.STATICS, type.getName());
  }

  /** Applies another node's update, all but what {@link #fill} does. */
  public Decoder apply(int sender, In update) {
    if (!update.hasMore()) {
      return ofNothing;
    }
    Decoder decoder = new Decoder(this, sender);
    decoding = decoder;
    try {
      decoder.apply(update);
    } finally {
      decoding = null;
    }
    return decoder;
  }

  /** Returns by name the master's values of a class's static fields, if they are coming now. */
  public @Nullable Map<String, @Nullable Object> staticsOf(Class<?> type) {
    return decoding == null ? null : decoding.staticsOf(type);
  }

  /** The innermost containers were found last, and must be filled first. */
  void fillLater(Runnable fill) {
    fills.push(fill);
  }

  /** Fills the containers that have come. It runs last, since hash codes may read anything. */
  public void fill() {
    while (!fills.isEmpty()) {
      fills.pop().run();
    }
  }

  /** Refuses the program if a region has changed a container, as through the array behind it. */
  public void checkContainers() {
    for (Replica each : all) {
      if (each instanceof ContainerReplica container && container.hasChanged()) {
        throw post.refuse(container.changedInRegion());
      }
    }
  }

  long newId() {
    return ++serial << NODE_BITS | post.node;
  }

  void add(long id, Object object, Object store, Shape shape, String name) {
    Replica replica =
        switch (shape) {
          case PRIMITIVES -> new PrimitivesReplica(id, object, name);
          case REFERENCES -> new ReferencesReplica(id, (Object[]) object, name);
          case FIELDS, STATICS -> new FieldsReplica(id, object, name);
          default ->
              Recipe.contents(object) == null
                  ? new Replica.Constant(id, object, name)
                  : new ContainerReplica(id, object, store, name);
        };
    all.add(replica);
    byId.put(id, replica);
    byObject.put(object, replica);
    weightSinceSweep += replica.weight();
  }

  void addPaged(Object array, long id, String name, int home) {
    if (home == post.node) {
      pages.export(array, id, name);
    } else {
      pages.adopt(array, id, name, home);
    }
    weightSinceSweep += 1 + Array.getLength(array) / ELEMENTS_PER_WEIGHT;
  }

  /** Returns the number of an object that is about to be sent, or zero if it has none. */
  long mention(Object object, Shape shape) {
    if (shape == Shape.PAGED) {
      return pages.mention(object);
    }
    Replica replica = byObject.get(object);
    return replica == null ? 0 : replica.id;
  }

  /** Returns whether other nodes know an object. */
  public boolean isShared(Object object) {
    return nameOf(object) != null;
  }

  /** Returns what to call an object that other nodes have too, or null if they have not. */
  public @Nullable String sharedName(Object object) {
    String name = Shape.of(object) == Shape.VALUE ? object.toString() : nameOf(object);
    return "this".equals(name) ? object.getClass().getSimpleName() : name;
  }

  private @Nullable String nameOf(Object object) {
    Replica replica = byObject.get(object);
    if (replica != null) {
      return replica.name;
    }
    return Shape.of(object) == Shape.PAGED ? pages.nameOf(object) : null;
  }

  Replica replicaOf(Object object) {
    return Objects.requireNonNull(byObject.get(object));
  }

  Replica withId(long id) {
    return Objects.requireNonNull(byId.get(id));
  }

  Object objectWithId(long id) {
    PagedArray paged = byId.containsKey(id) ? null : pages.withId(id);
    return paged == null ? withId(id).object : Objects.requireNonNull(paged.get());
  }

  /** Returns the cells of a shared array, instance or class, or null if it is not shared. */
  public @Nullable Cells cellsOf(Object object) {
    if (byObject.get(object) instanceof Cells cells) {
      return cells;
    }
    return isShared(object) ? pages.find(object) : null;
  }

  /** Returns the cells that have a number. */
  public @Nullable Cells cellsWithId(long id) {
    return byId.get(id) instanceof Cells cells ? cells : pages.withId(id);
  }

  /** Returns the cell of a field that a class declares, in a shared instance or class. */
  public int cellOf(Object object, Class<?> declarer, String field) {
    return ((FieldsReplica) replicaOf(object)).layout.indexOf(declarer, field);
  }

  void noteAbsent(String field) {
    absentNames.add(field);
  }

  /**
   * Returns whether any field of this name, or for null of any, has been absent. It needs no lock.
   */
  public boolean mayBeAbsent(@Nullable String field) {
    return field == null ? !absentNames.isEmpty() : absentNames.contains(field);
  }

  /** Refuses the program if a field of an instance or class is absent from this node. */
  public void requirePresent(Object object, @Nullable String field) {
    if (byObject.get(object) instanceof FieldsReplica replica) {
      for (int i = 0; i < replica.layout.fields.length; i++) {
        String why = replica.whyAbsent(i);
        if (why != null && (field == null || replica.layout.fields[i].getName().equals(field))) {
          throw post.refuse(cannotTravel(replica.name(i), why));
        }
      }
    }
  }

  static String cannotTravel(String variable, String type) {
    return variable
        + " holds a "
        + type
        + ", which cannot leave its node; make one inside the region, make it threadprivate, or"
        + " keep the data in arrays and classes of your own";
  }

  /** Returns the identity hash code that an object has on the node that made it. */
  public static int identityHash(Object object) {
    Field kept = Layout.hashFieldOf(object.getClass());
    try {
      int hash = kept == null ? 0 : kept.getInt(object);
      return hash != 0 ? hash : System.identityHashCode(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + kept, e);
    }
  }

  /** Returns the large arrays that a value is or leads to. */
  public static List<Object> largeArraysBelow(@Nullable Object value) {
    return Values.reachable(new Object[] {value}, _ -> true).stream()
        .filter(PagedArray::suits)
        .toList();
  }

  /** Returns the numbers of the shared objects that some of this node's own lead to. */
  public long[] sharedBelow(List<Object> roots) {
    return Values.reachable(roots.toArray(), each -> !isShared(each)).stream()
        .mapToLong(each -> mention(each, Shape.of(each)))
        .filter(id -> id != 0)
        .toArray();
  }

  /**
   * On the master, at a fork: forgets what the region cannot reach, if enough may have gathered.
   *
   * @param held the numbers of objects that workers hold from earlier regions
   * @return what the workers must {@link #forget}
   */
  public Out sweep(Object region, List<Long> held) {
    Out forgotten = new Out();
    pages.reap().forEach(forgotten::putLong);
    if (++weightSinceSweep < weightAtSweep + LEAST_GARBAGE) {
      return forgotten;
    }
    List<@Nullable Object> roots = new ArrayList<>(List.of(region));
    held.forEach(id -> roots.add(objectWithId(id)));
    for (Replica each : all) {
      if (each.object instanceof Class) {
        Collections.addAll(roots, Values.children(each.object, Shape.STATICS));
      } else if (each instanceof FieldsReplica fields && fields.hasAbsent()) {
        roots.add(each.object);
      }
    }
    Set<Object> reachable = Values.reachable(roots.toArray(), _ -> true);
    for (Replica each : all) {
      if (!(each.object instanceof Class) && !reachable.contains(each.object)) {
        forgotten.putLong(each.id);
      }
    }
    forget(forgotten.read());
    pages.keepOnly(reachable);
    weightAtSweep = all.stream().mapToLong(Replica::weight).sum();
    weightSinceSweep = 0;
    return forgotten;
  }

  /** Forgets what the master has. */
  public void forget(In ids) {
    int before = byId.size();
    while (ids.hasMore()) {
      long id = ids.getLong();
      Replica replica = byId.remove(id);
      PagedArray paged = pages.withId(id);
      if (replica != null) {
        byObject.remove(replica.object);
      } else if (paged != null) {
        pages.forget(paged);
      }
    }
    if (byId.size() < before) {
      all.removeIf(each -> !byId.containsKey(each.id));
    }
  }
}
