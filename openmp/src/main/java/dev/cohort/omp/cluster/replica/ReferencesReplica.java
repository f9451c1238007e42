package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import org.jspecify.annotations.Nullable;

/** An array of references, such as the rows of a matrix. */
final class ReferencesReplica extends Replica {
  private final @Nullable Object[] array;
  private final @Nullable Object[] agreed;

  ReferencesReplica(long id, @Nullable Object[] array, String name) {
    super(id, array, name);
    this.array = array;
    agreed = new Object[array.length];
  }

  @Override
  @Nullable Out takeChanges(Encoder encoder) {
    Out changes = null;
    for (int i = nextChange(0); i < agreed.length; i = nextChange(i + 1)) {
      agreed[i] = array[i];
      changes = (changes == null ? new Out() : changes).putInt(i);
      encoder.putRequired(changes, agreed[i], name);
    }
    return changes;
  }

  private int nextChange(int from) {
    int i = from;
    while (i < agreed.length && array[i] == agreed[i]) {
      i++;
    }
    return i;
  }

  @Override
  void apply(In changes, Decoder decoder) {
    while (changes.hasMore()) {
      int i = changes.getInt();
      agreed[i] = decoder.get(changes);
      array[i] = agreed[i];
    }
  }

  @Override
  int weight() {
    return 1 + agreed.length / 8;
  }
}
