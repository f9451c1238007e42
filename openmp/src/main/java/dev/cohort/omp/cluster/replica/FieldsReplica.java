package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an instance, or the static fields of a class. A field whose value cannot leave
 * another node is null here, and a guard refuses its use.
 */
final class FieldsReplica extends Replica implements Cells {
  final Layout layout;

  private final @Nullable Object instance;
  private final long[] agreedBits;
  private final @Nullable Object[] agreedReferences;

  /** For each absent field, the class that keeps its value away. */
  private @Nullable Map<Integer, String> absent;

  /** The object is a {@code Class} for static fields. */
  FieldsReplica(long id, Object object, String name) {
    super(id, object, name);
    instance = object instanceof Class ? null : object;
    layout =
        object instanceof Class<?> type
            ? Layout.ofStatics(type)
            : Layout.ofInstances(object.getClass());
    agreedBits = new long[layout.fields.length];
    agreedReferences = new Object[layout.fields.length];
  }

  @Override
  @Nullable Out takeChanges(Encoder encoder) {
    Out changes = null;
    for (int i = 0; i < agreedBits.length; i++) {
      if (layout.types[i] != null) {
        long now = bits(i);
        if (now != agreedBits[i]) {
          agreedBits[i] = now;
          changes = (changes == null ? new Out() : changes).putChar(i).putLong(now);
        }
      } else {
        Object now = layout.get(i, instance);
        if (now != agreedReferences[i]) {
          agree(i, now);
          changes = (changes == null ? new Out() : changes).putChar(i);
          encoder.putIfAble(changes, now, layout.name(i));
        }
      }
    }
    return changes;
  }

  @Override
  void apply(In changes, Decoder decoder) {
    while (changes.hasMore()) {
      int i = changes.getChar();
      layout.set(i, instance, read(i, changes, decoder));
    }
  }

  /** Takes note of a field's value in a message, and returns it. */
  @Nullable Object read(int field, In in, Decoder decoder) {
    Elements type = layout.types[field];
    if (type != null) {
      agreedBits[field] = in.getLong();
      return type.box(agreedBits[field]);
    }
    Object value = decoder.get(in);
    if (value instanceof Decoder.Absent(String why)) {
      agree(field, null);
      absent = absent == null ? new HashMap<>() : absent;
      absent.put(field, why);
      decoder.replicas.noteAbsent(layout.fields[field].getName());
      return null;
    }
    agree(field, value);
    return value;
  }

  private void agree(int field, @Nullable Object value) {
    agreedReferences[field] = value;
    if (absent != null) {
      absent.remove(field);
    }
  }

  /** Returns the class that keeps a field's value on another node, or null if it is here. */
  @Nullable String whyAbsent(int field) {
    return absent == null ? null : absent.get(field);
  }

  boolean hasAbsent() {
    return absent != null && !absent.isEmpty();
  }

  @Override
  int weight() {
    return 1 + agreedBits.length / 2;
  }

  @Override
  public String name(int cell) {
    return layout.name(cell);
  }

  @Override
  public Elements type(int cell) {
    return Objects.requireNonNull(layout.types[cell]);
  }

  @Override
  public long bits(int cell) {
    return Elements.bitsOf(Objects.requireNonNull(layout.get(cell, instance)));
  }

  @Override
  public void store(int cell, long bits) {
    layout.set(cell, instance, type(cell).box(bits));
  }

  @Override
  public void remember(int cell, long bits) {
    agreedBits[cell] = bits;
  }

  @Override
  public boolean isHome(int cell) {
    return false;
  }
}
