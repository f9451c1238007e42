package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A short array of primitives, or the box of a shared local variable. */
final class PrimitivesReplica extends Replica implements Cells {
  private final Elements type;
  private final long[] agreed;

  PrimitivesReplica(long id, Object array, String name) {
    super(id, array, name);
    type = Elements.in(array);
    agreed = new long[Array.getLength(array)];
  }

  @Override
  @Nullable Out takeChanges(Encoder encoder) {
    Out changes = null;
    for (int i = 0; i < agreed.length; i++) {
      long now = bits(i);
      if (now != agreed[i]) {
        agreed[i] = now;
        changes = (changes == null ? new Out() : changes).putChar(i).putLong(now);
      }
    }
    return changes;
  }

  @Override
  void apply(In changes, Decoder decoder) {
    while (changes.hasMore()) {
      int i = changes.getChar();
      agreed[i] = changes.getLong();
      store(i, agreed[i]);
    }
  }

  @Override
  int weight() {
    return 1 + agreed.length / 8;
  }

  @Override
  public String name(int cell) {
    return agreed.length == 1 ? name : name + "[" + cell + "]";
  }

  @Override
  public Elements type(int cell) {
    return type;
  }

  @Override
  public long bits(int cell) {
    return type.bitsAt(object, cell);
  }

  @Override
  public void store(int cell, long bits) {
    type.store(object, cell, bits);
  }

  @Override
  public void remember(int cell, long bits) {
    agreed[cell] = bits;
  }

  @Override
  public boolean isHome(int cell) {
    return false;
  }
}
