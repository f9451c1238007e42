package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import org.jspecify.annotations.Nullable;

/** One node's copy of a small object, with the values that all nodes last agreed on. */
abstract class Replica {
  final long id;
  final Object object;

  /** The variable through which it was first reached. */
  final String name;

  Replica(long id, Object object, String name) {
    this.id = id;
    this.object = object;
    this.name = name;
  }

  /** Returns the number by which all nodes know it. */
  public final long id() {
    return id;
  }

  /** Returns what this node has changed since the last time, or null. */
  abstract @Nullable Out takeChanges(Encoder encoder);

  /** Applies another node's changes. */
  abstract void apply(In changes, Decoder decoder);

  /** Returns about how much work {@link #takeChanges} is. */
  abstract int weight();

  /** A replica of something that never changes. */
  static final class Constant extends Replica {
    Constant(long id, Object object, String name) {
      super(id, object, name);
    }

    @Override
    @Nullable Out takeChanges(Encoder encoder) {
      return null;
    }

    @Override
    void apply(In changes, Decoder decoder) {
      throw new IllegalStateException(name + " cannot change");
    }

    @Override
    int weight() {
      return 1;
    }
  }
}
