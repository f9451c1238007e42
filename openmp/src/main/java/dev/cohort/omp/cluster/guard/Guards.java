package dev.cohort.omp.cluster.guard;

import static dev.cohort.omp.cluster.page.PagedArray.READ;
import static dev.cohort.omp.cluster.page.PagedArray.SMALL;
import static dev.cohort.omp.cluster.page.PagedArray.WRITE;

import dev.cohort.omp.cluster.guard.Guarded.Deed;
import dev.cohort.omp.cluster.page.PagedArray;
import dev.cohort.omp.cluster.page.Pages;
import dev.cohort.omp.cluster.replica.Replicas;
import dev.cohort.omp.runtime.Reduction;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls. A guard leaves a null or a bad index for the access itself to report.
 */
public final class Guards {
  /** Arrays that a call has pinned, and those of its earlier arguments. */
  private record Pins(List<Object> arrays, byte right, @Nullable Object earlier) {}

  @SuppressWarnings("NullAway.Init") // It is set before any class with guards is loaded.
  private static Guarded node;

  @SuppressWarnings("NullAway.Init")
  private static Pages pages;

  private Guards() {}

  /** Names the node that this process is. */
  public static void install(Guarded self) {
    node = self;
    pages = self.pages();
  }

  public static void read(@Nullable Object array, int index) {
    need(array, index, index, READ);
  }

  public static void write(@Nullable Object array, int index) {
    need(array, index, index, WRITE);
  }

  public static void readRange(@Nullable Object array, long range) {
    need(array, (int) Ranges.least(range), (int) Ranges.greatest(range), READ);
  }

  public static void writeRange(@Nullable Object array, long range) {
    need(array, (int) Ranges.least(range), (int) Ranges.greatest(range), WRITE);
  }

  static void need(@Nullable Object array, int first, int last, byte right) {
    int length = array == null ? 0 : Array.getLength(array);
    if (array != null && length > SMALL) {
      pages.need(array, Math.max(first, 0), Math.min(last, length - 1), right);
    }
  }

  /** Is {@link #readRange}, for an argument that need not be an array. */
  public static void useToRead(@Nullable Object argument, long range) {
    readRange(PagedArray.suits(argument) ? argument : null, range);
  }

  /** Is {@link #writeRange}, for an argument that need not be an array. */
  public static void useToWrite(@Nullable Object argument, long range) {
    writeRange(PagedArray.suits(argument) ? argument : null, range);
  }

  /** Pins the arrays that an argument leads to, and returns them with earlier ones. */
  public static Object pin(@Nullable Object argument, boolean writes, @Nullable Object earlier) {
    Pins pins = new Pins(Replicas.largeArraysBelow(argument), writes ? WRITE : READ, earlier);
    pins.arrays.forEach(array -> pages.pin(array, pins.right));
    return pins;
  }

  /** Undoes {@link #pin}. */
  public static void unpin(@Nullable Object pinned) {
    if (pinned instanceof Pins pins) {
      pins.arrays.forEach(array -> pages.unpin(array, pins.right));
      unpin(pins.earlier);
    }
  }

  /** Follows a field's read, and comes before its write. */
  public static void requirePresent(@Nullable Object value, @Nullable Object holder, String field) {
    if (value == null && holder != null) {
      node.requirePresent(holder, field);
    }
  }

  /** Comes before the JDK reads an object's fields, as for a record's {@code toString}. */
  public static void readsAllFields(@Nullable Object holder) {
    if (holder != null) {
      node.requirePresent(holder, null);
    }
  }

  public static void entersMonitor(@Nullable Object monitor, String where) {
    if (monitor != null) {
      node.requirePrivate(monitor, where + " synchronizes on");
    }
  }

  public static void writesVolatile(@Nullable Object holder, String field, String where) {
    if (holder != null) {
      node.requirePrivate(holder, where + " writes the volatile field " + field + " of");
    }
  }

  public static void startsThread(String where) {
    node.hear(Deed.THREAD, where);
  }

  public static void startsParallelStream(String where) {
    node.hear(Deed.PARALLEL_STREAM, where);
  }

  public static void addsShutdownHook(String where) {
    node.hear(Deed.SHUTDOWN_HOOK, where);
  }

  public static void changesSettings(String where) {
    node.hear(Deed.SETTINGS, where);
  }

  public static void readsInput(String where) {
    node.hear(Deed.INPUT, where);
  }

  public static void usesAtomics(String where) {
    node.hear(Deed.ATOMICS, where);
  }

  public static void exits(int status) {
    node.exit(status);
  }

  public static @Nullable Object initialising(Class<?> type) {
    return node.initialising(type);
  }

  public static @Nullable Object staticValue(Object values, String field) {
    return ((Map<?, ?>) values).get(field);
  }

  public static void initialised(Class<?> type) {
    node.initialised(type);
  }

  public static Class<?> programClass(String descriptor) {
    return MethodType.fromMethodDescriptorString("()" + descriptor, node.loader()).returnType();
  }

  /** Returns the hash code of an object, which is its original's if it is a copy. */
  public static int identityHash(Object object, int original) {
    return original != 0 ? original : System.identityHashCode(object);
  }

  public static void onlyUpdates(boolean only) {
    node.onlyUpdates(only);
  }

  public static void updatesElement(Object array, int index, Reduction operator) {
    node.touch(array, Object.class, null, index, operator);
  }

  public static void consultsElement(@Nullable Object array, int index) {
    if (array != null) {
      node.touch(array, Object.class, null, -1, null);
    }
  }

  public static void updatesField(
      @Nullable Object holder, Class<?> declarer, String field, Reduction operator) {
    if (holder != null) {
      node.touch(holder, declarer, field, 0, operator);
    }
  }

  public static void consultsField(@Nullable Object holder, Class<?> declarer, String field) {
    if (holder != null) {
      node.touch(holder, declarer, field, 0, null);
    }
  }

  public static void multipliesByWhole(long factor) {
    node.factor(factor);
  }

  public static void multipliesByReal(double factor) {
    node.factor(Double.doubleToRawLongBits(factor));
  }
}
