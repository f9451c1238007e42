package dev.cohort.omp.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that leave a construct, from one thread or merged from several. All threads offer the
 * same variables in the same order, and they are merged in the threads' order, so results repeat.
 *
 * <p>A slot has a word and an object. In steady use only the words are written, so the thread that
 * merges fetches one cache line from each of the others.
 */
public final class Partials {
  /** How a slot is merged. */
  public enum Kind {
    /** The word is a whole number or a boolean. */
    LONG,
    /** The word is the bits of a double. */
    DOUBLE,
    /** The object is a thread's own array. */
    ARRAY,
    /** One thread has the value, which is the object, and says so by a word of 1. */
    CHOSEN
  }

  /** The words' distance from other data. The number of slots lies just before them. */
  private static final int MARGIN = 16;

  private long[] words = new long[2 * MARGIN];
  private Kind[] kinds = new Kind[0];
  private Reduction[] operators = new Reduction[0];
  private @Nullable Object[] objects = new Object[0];

  /** An array that is to get a slot's total. Threads may name the same one, or each its own. */
  private record Target(int slot, Object array) {}

  private final List<Target> targets = new ArrayList<>();

  Partials() {}

  /** Offers a whole number. */
  public Partials add(Reduction operator, long value) {
    append(Kind.LONG, operator, value);
    return this;
  }

  /** Offers a floating-point number. */
  public Partials add(Reduction operator, double value) {
    append(Kind.DOUBLE, operator, Double.doubleToRawLongBits(value));
    return this;
  }

  /** Offers a boolean. */
  public Partials add(Reduction operator, boolean value) {
    return add(operator, value ? 1 : 0);
  }

  /** Offers a thread's own array, whose total is to be combined with a target. */
  public Partials add(Reduction operator, @Nullable Object own, @Nullable Object target) {
    int slot = append(Kind.ARRAY, operator, 0);
    objects[slot] = own;
    if (target != null) {
      targets.add(new Target(slot, target));
    }
    return this;
  }

  /** Offers a value that counts only from the one thread that was chosen. */
  public Partials addIf(boolean chosen, @Nullable Object value) {
    int slot = append(Kind.CHOSEN, Reduction.OR, chosen ? 1 : 0);
    objects[slot] = chosen ? value : null;
    return this;
  }

  /** Returns a variable's value combined with a slot's. */
  public long total(int slot, long before) {
    return operators[slot].apply(before, words[MARGIN + slot]);
  }

  /** Returns a variable's value combined with a slot's. */
  public double total(int slot, double before) {
    return operators[slot].apply(before, Double.longBitsToDouble(words[MARGIN + slot]));
  }

  /** Returns a variable's value combined with a slot's. */
  public boolean total(int slot, boolean before) {
    return total(slot, before ? 1 : 0) != 0;
  }

  /** Returns the chosen thread's value, as the type of a variable's value. */
  @SuppressWarnings({"unchecked", "NullAway"}) // It is the same variable's value.
  public <T extends @Nullable Object> T chosen(int slot, T before) {
    return words[MARGIN + slot] == 0 ? before : (T) objects[slot];
  }

  /** Returns the number of slots. */
  public int size() {
    return (int) words[MARGIN - 1];
  }

  /** Returns how a slot is merged. */
  public Kind kind(int slot) {
    return kinds[slot];
  }

  /** Returns a slot's word. */
  public long word(int slot) {
    return words[MARGIN + slot];
  }

  /** Returns a slot's object. */
  public @Nullable Object object(int slot) {
    return objects[slot];
  }

  /** Replaces a slot's value. */
  public void set(int slot, long word, @Nullable Object object) {
    words[MARGIN + slot] = word;
    if (objects[slot] != object) {
      objects[slot] = object;
    }
  }

  /** Merges into a slot the value of later threads. */
  public void merge(int slot, long word, @Nullable Object object) {
    switch (kinds[slot]) {
      case LONG -> words[MARGIN + slot] = operators[slot].apply(word(slot), word);
      case DOUBLE -> {
        double mine = Double.longBitsToDouble(word(slot));
        double both = operators[slot].apply(mine, Double.longBitsToDouble(word));
        words[MARGIN + slot] = Double.doubleToRawLongBits(both);
      }
      case ARRAY -> ArrayCopies.combine(operators[slot], objects[slot], object, Nodes.ALONE);
      case CHOSEN -> {
        if (word != 0) {
          set(slot, word, object);
        }
      }
    }
  }

  void clear() {
    if (size() > 0) {
      for (int slot = 0; slot < size(); slot++) {
        set(slot, 0, null);
      }
      words[MARGIN - 1] = 0;
    }
    if (!targets.isEmpty()) {
      targets.clear();
    }
  }

  /** Becomes the merger of the threads' offers. */
  void collect(Partials[] threads) {
    clear();
    Partials first = threads[0];
    for (int slot = 0; slot < first.size(); slot++) {
      append(first.kinds[slot], first.operators[slot], 0);
      set(slot, first.word(slot), first.objects[slot]);
      for (int i = 1; i < threads.length; i++) {
        if (threads[i].size() != first.size()) {
          throw new IllegalStateException("the threads of a team are in different constructs");
        }
        merge(slot, threads[i].word(slot), threads[i].objects[slot]);
      }
    }
    if (!first.targets.isEmpty()) {
      for (Partials thread : threads) {
        thread.targets.stream().filter(each -> !targets.contains(each)).forEach(targets::add);
      }
    }
  }

  /** Combines the arrays' totals with their targets. */
  void storeArrays(Nodes nodes) {
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      Object total = Objects.requireNonNull(objects[target.slot]);
      ArrayCopies.combine(operators[target.slot], target.array, total, nodes);
    }
  }

  private int append(Kind kind, Reduction operator, long word) {
    int slot = size();
    if (slot == kinds.length) {
      words = Arrays.copyOf(words, 2 * MARGIN + slot + 1);
      kinds = Arrays.copyOf(kinds, slot + 1);
      operators = Arrays.copyOf(operators, slot + 1);
      objects = Arrays.copyOf(objects, slot + 1);
    }
    if (kinds[slot] != kind || operators[slot] != operator) {
      kinds[slot] = kind;
      operators[slot] = operator;
    }
    words[MARGIN + slot] = word;
    words[MARGIN - 1] = slot + 1L;
    return slot;
  }
}
