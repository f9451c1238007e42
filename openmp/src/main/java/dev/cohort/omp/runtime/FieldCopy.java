package dev.cohort.omp.runtime;

import org.jspecify.annotations.Nullable;

/**
 * A clause's copy of a field, while its construct runs. Only the construct's own text sees the
 * copy, so code that it reaches is refused the field itself where the two could differ.
 */
public final class FieldCopy implements AutoCloseable {
  /** The kinds of use, as bits: of an array's length alone, of the value, and a change. */
  public static final int MEASURES = 1;

  public static final int READS = 2;
  public static final int CHANGES = 4;

  private final Member.Seat seat = Member.seat();
  private final @Nullable FieldCopy outer = seat.copies;
  private final @Nullable Object holder;
  private final String field;
  private final int conflicts;
  private final String construct;

  FieldCopy(@Nullable Object holder, String field, int conflicts, String construct) {
    this.holder = holder;
    this.field = field;
    this.conflicts = conflicts;
    this.construct = construct;
    seat.copies = this;
  }

  /** Refuses a use that misses a copy. A null holder, here or in a copy, stands for any. */
  static void check(@Nullable Object holder, String field, int use, String where) {
    for (FieldCopy copy = Member.seat().copies; copy != null; copy = copy.outer) {
      if ((copy.conflicts & use) != 0
          && copy.field.equals(field)
          && (holder == null || copy.holder == null || holder == copy.holder)) {
        throw Refusal.of(
            "%s has its own copy of %s, but %s uses the field itself: pass it as an argument, or make it threadprivate"
                .formatted(copy.construct, field, where));
      }
    }
  }

  @Override
  public void close() {
    seat.copies = outer;
  }
}
