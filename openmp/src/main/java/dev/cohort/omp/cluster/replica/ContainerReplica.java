package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the JDK's lists, sets or maps. Sequential code may change it, and regions only read. */
final class ContainerReplica extends Replica {
  private final Object store;

  /** Null until the contents have first been sent. */
  private @Nullable Object @Nullable [] agreed;

  ContainerReplica(long id, Object object, Object store, String name) {
    super(id, object, name);
    this.store = store;
  }

  @Override
  @Nullable Out takeChanges(Encoder encoder) {
    if (agreed != null && !hasChanged()) {
      return null;
    }
    if (agreed != null && encoder.inRegion) {
      throw encoder.replicas.post.refuse(changedInRegion());
    }
    agreed = contents();
    Out changes = new Out();
    for (Object each : agreed) {
      encoder.putRequired(changes, each, name);
    }
    return changes;
  }

  private @Nullable Object[] contents() {
    return Objects.requireNonNull(Recipe.contents(object));
  }

  boolean hasChanged() {
    @Nullable Object[] before = Objects.requireNonNull(agreed);
    @Nullable Object[] now;
    try {
      now = contents();
    } catch (ConcurrentModificationException e) {
      return true;
    }
    boolean same = now.length == before.length;
    for (int i = 0; same && i < now.length; i++) {
      same = Values.same(before[i], now[i]);
    }
    return !same;
  }

  String changedInRegion() {
    return "a parallel region changes "
        + name
        + ", a "
        + object.getClass().getName()
        + ", and the JDK's objects are shared only for reading; collect the results in an array,"
        + " or change it outside the region";
  }

  @Override
  void apply(In changes, Decoder decoder) {
    List<@Nullable Object> contents = new ArrayList<>();
    while (changes.hasMore()) {
      contents.add(decoder.get(changes));
    }
    decoder.replicas.fillLater(
        () -> {
          Recipe.fill(store, contents.toArray());
          agreed = contents();
        });
  }

  @Override
  int weight() {
    return 1 + (agreed == null ? 0 : agreed.length / 2);
  }
}
