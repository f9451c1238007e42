package dev.cohort.omp.cluster.guard;

import dev.cohort.omp.cluster.page.PagedArray;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code computes before a loop. A range of ints is a long, with the least in its
 * upper half. Nothing here throws, and an overflow gives every int.
 */
public final class Ranges {
  /** Every int. */
  public static final long ALL = pack(Integer.MIN_VALUE, Integer.MAX_VALUE);

  private static final long NONE = pack(1, 0);

  private Ranges() {}

  private static long pack(long least, long greatest) {
    return least << 32 | (greatest & 0xFFFFFFFFL);
  }

  static long least(long range) {
    return range >> 32;
  }

  static long greatest(long range) {
    return (int) range;
  }

  private static long between(long least, long greatest) {
    if (least > greatest) {
      return NONE;
    }
    return least < Integer.MIN_VALUE || greatest > Integer.MAX_VALUE ? ALL : pack(least, greatest);
  }

  private static long of(long one, long other, long least, long greatest) {
    return one == NONE || other == NONE ? NONE : between(least, greatest);
  }

  private static long around(long one, long other, long a, long b, long c, long d) {
    return of(
        one,
        other,
        Math.min(Math.min(a, b), Math.min(c, d)),
        Math.max(Math.max(a, b), Math.max(c, d)));
  }

  public static long of(int value) {
    return pack(value, value);
  }

  /** Returns the indices from one up to another, which is left out. */
  public static long until(int from, int to) {
    return between(from, to - 1L);
  }

  /** Returns so many indices from one. */
  public static long counting(int from, int count) {
    return between(from, Math.min(Integer.MAX_VALUE, from + (count - 1L)));
  }

  public static long plus(long a, long b) {
    return of(a, b, least(a) + least(b), greatest(a) + greatest(b));
  }

  public static long minus(long a, long b) {
    return of(a, b, least(a) - greatest(b), greatest(a) - least(b));
  }

  public static long times(long a, long b) {
    long low = least(a);
    long high = greatest(a);
    return around(a, b, low * least(b), low * greatest(b), high * least(b), high * greatest(b));
  }

  public static long over(long a, long b) {
    long low = least(a);
    long high = greatest(a);
    return least(b) <= 0 || b == NONE
        ? ALL
        : around(a, b, low / least(b), low / greatest(b), high / least(b), high / greatest(b));
  }

  public static long shiftedRight(long a, long b) {
    int by = (int) least(b) & 31;
    return least(b) == greatest(b) ? of(a, b, least(a) >> by, greatest(a) >> by) : ALL;
  }

  public static long shiftedLeft(long a, long b) {
    int by = (int) least(b) & 31;
    return least(b) == greatest(b) ? of(a, b, least(a) << by, greatest(a) << by) : ALL;
  }

  public static long max(long a, long b) {
    return of(a, b, Math.max(least(a), least(b)), Math.max(greatest(a), greatest(b)));
  }

  public static long min(long a, long b) {
    return of(a, b, Math.min(least(a), least(b)), Math.min(greatest(a), greatest(b)));
  }

  /** Returns the values of a counter that starts, steps, and stays below a bound. */
  public static long below(long start, long bound, long step) {
    return rising(start, bound, greatest(bound) - 1, step);
  }

  /** Is {@link #below}, with the bound included. */
  public static long upTo(long start, long bound, long step) {
    return rising(start, bound, greatest(bound), step);
  }

  /** Returns the values of a counter that starts, steps, and stays above a bound. */
  public static long above(long start, long bound, long step) {
    return falling(start, bound, least(bound) + 1, step);
  }

  /** Is {@link #above}, with the bound included. */
  public static long downTo(long start, long bound, long step) {
    return falling(start, bound, least(bound), step);
  }

  private static long rising(long start, long bound, long last, long step) {
    boolean wraps = least(step) < 0 || last + greatest(step) > Integer.MAX_VALUE;
    return wraps ? ALL : of(start, bound, least(start), last);
  }

  private static long falling(long start, long bound, long last, long step) {
    boolean wraps = greatest(step) > 0 || last + least(step) < Integer.MIN_VALUE;
    return wraps ? ALL : of(start, bound, last, greatest(start));
  }

  /** Returns an array's length, or zero. */
  public static int length(@Nullable Object array) {
    return array == null ? 0 : Array.getLength(array);
  }

  /** Returns an element of an array of references, or null. */
  public static @Nullable Object row(@Nullable Object array, int index) {
    return array instanceof Object[] rows && index >= 0 && index < rows.length ? rows[index] : null;
  }

  /** Returns an element of an array of ints, or zero. */
  public static int intAt(@Nullable Object array, int index) {
    if (array instanceof int[] ints && index >= 0 && index < ints.length) {
      Guards.need(ints, index, index, PagedArray.READ);
      return ints[index];
    }
    return 0;
  }
}
