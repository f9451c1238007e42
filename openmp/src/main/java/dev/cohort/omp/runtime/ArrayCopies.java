package dev.cohort.omp.runtime;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Threads' own copies of arrays. The rows of an array of arrays are copied too. */
final class ArrayCopies {
  private ArrayCopies() {}

  /** Returns a copy of an array. */
  static @Nullable Object copy(@Nullable Object array, Nodes nodes) {
    if (array == null) {
      return null;
    }
    nodes.reading(array);
    Object copy = emptyLike(array);
    System.arraycopy(array, 0, copy, 0, Array.getLength(array));
    if (hasRows(array)) {
      Object[] rows = (Object[]) copy;
      Arrays.setAll(rows, i -> copy(rows[i], nodes));
    }
    return copy;
  }

  /** Gives an array the elements of another, and keeps those of its rows that fit. */
  static void store(Object target, Object source, Nodes nodes) {
    int length = Array.getLength(target);
    if (!hasRows(target)) {
      nodes.reading(source);
      if (nodes.updating(target)) {
        System.arraycopy(source, 0, target, 0, length);
      }
      return;
    }
    nodes.reading(source);
    nodes.reading(target);
    @Nullable Object[] rows = (Object[]) target;
    for (int i = 0; i < length; i++) {
      Object row = ((Object[]) source)[i];
      Object old = rows[i];
      if (row != null && old != null && Array.getLength(row) == Array.getLength(old)) {
        store(old, row, nodes);
      } else if (nodes.updating(target)) {
        rows[i] = copy(row, nodes);
      }
    }
  }

  /** Returns an array of the same shape that is full of an operator's identity. */
  static @Nullable Object identity(Reduction op, @Nullable Object array, Nodes nodes) {
    if (array == null) {
      return null;
    }
    Object fresh = emptyLike(array);
    switch (fresh) {
      case double[] a -> Arrays.fill(a, op.identity());
      case float[] a -> Arrays.fill(a, (float) op.identity());
      case long[] a -> Arrays.fill(a, op.identity(Long.MIN_VALUE, Long.MAX_VALUE));
      case int[] a -> Arrays.fill(a, (int) op.identity(Integer.MIN_VALUE, Integer.MAX_VALUE));
      case short[] a -> Arrays.fill(a, (short) op.identity(Short.MIN_VALUE, Short.MAX_VALUE));
      case byte[] a -> Arrays.fill(a, (byte) op.identity(Byte.MIN_VALUE, Byte.MAX_VALUE));
      case char[] a -> Arrays.fill(a, (char) op.identity(0, Character.MAX_VALUE));
      case boolean[] a -> Arrays.fill(a, op.identity(0, 1) != 0);
      default -> {
        nodes.reading(array);
        Arrays.setAll((Object[]) fresh, i -> identity(op, ((Object[]) array)[i], nodes));
      }
    }
    return fresh;
  }

  /** Combines each element of an array with that of another. */
  static void combine(Reduction op, @Nullable Object target, @Nullable Object other, Nodes nodes) {
    if (target == null || other == null) {
      return;
    }
    int length = Array.getLength(target);
    if (length != Array.getLength(other)) {
      throw new IllegalArgumentException(
          "the arrays of a reduction have %d and %d elements"
              .formatted(length, Array.getLength(other)));
    }
    if (target instanceof Object[] rows) {
      nodes.reading(rows);
      for (int i = 0; i < length; i++) {
        combine(op, rows[i], ((Object[]) other)[i], nodes);
      }
    } else if (nodes.updating(target)) {
      for (int i = 0; i < length; i++) {
        combineAt(op, target, other, i);
      }
    }
  }

  private static void combineAt(Reduction op, Object target, Object other, int i) {
    if (target instanceof double[] a) {
      a[i] = op.apply(a[i], ((double[]) other)[i]);
    } else if (target instanceof long[] a) {
      a[i] = op.apply(a[i], ((long[]) other)[i]);
    } else if (target instanceof int[] a) {
      a[i] = (int) op.apply(a[i], ((int[]) other)[i]);
    } else if (target instanceof float[] a) {
      a[i] = (float) op.apply(a[i], ((float[]) other)[i]);
    } else if (target instanceof short[] a) {
      a[i] = (short) op.apply(a[i], ((short[]) other)[i]);
    } else if (target instanceof byte[] a) {
      a[i] = (byte) op.apply(a[i], ((byte[]) other)[i]);
    } else if (target instanceof char[] a) {
      a[i] = (char) op.apply(a[i], ((char[]) other)[i]);
    } else if (target instanceof boolean[] a) {
      a[i] = op.apply(a[i], ((boolean[]) other)[i]);
    }
  }

  private static boolean hasRows(Object array) {
    return array.getClass().componentType().isArray();
  }

  private static Object emptyLike(Object array) {
    return Array.newInstance(array.getClass().componentType(), Array.getLength(array));
  }
}
