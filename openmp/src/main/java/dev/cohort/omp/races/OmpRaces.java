package dev.cohort.omp.races;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * What a program that is checked for races calls. Each probe wraps an expression and returns its
 * value. A site is a literal that says what is done, where, and to which array; see {@link Site}.
 */
public final class OmpRaces {
  private static final ThreadLocal<Observer> OBSERVER = ThreadLocal.withInitial(Observer::new);

  private OmpRaces() {}

  /** Notes the array of an access whose indices follow. */
  public static <A extends @Nullable Object> A array(A array, String site) {
    OBSERVER.get().push(array, site);
    return array;
  }

  /** Checks an access to one element of that array. */
  public static int index(int index, String site) {
    Observer observer = OBSERVER.get();
    observer.access(observer.pop(site).array, index, index + 1, site);
    return index;
  }

  /** Notes where an access to a range of that array starts. */
  public static int offset(int offset, String site) {
    OBSERVER.get().peek(site).offset = offset;
    return offset;
  }

  /** Checks an access to that range, up to an index. */
  public static int until(int end, String site) {
    Observer observer = OBSERVER.get();
    Observer.Pending range = observer.pop(site);
    observer.access(range.array, range.offset, end, site);
    return end;
  }

  /** Checks a copy between two such ranges. */
  public static int length(int length, String from, String to) {
    Observer observer = OBSERVER.get();
    until(observer.peek(to).offset + length, to);
    until(observer.peek(from).offset + length, from);
    return length;
  }

  /** Checks an access to all of an array. */
  public static <A extends @Nullable Object> A whole(A array, String site) {
    OBSERVER.get().access(array, 0, array == null ? 0 : Array.getLength(array), site);
    return array;
  }

  /** Notes that an array which all threads can reach gets another name. */
  public static <A extends @Nullable Object> A passed(A array, String site) {
    OBSERVER.get().access(array, 0, 0, site);
    return array;
  }

  /** Begins an iteration or a section. */
  public static void begin() {
    OBSERVER.get().begin();
  }

  /** Ends it. */
  public static void end() {
    OBSERVER.get().end();
  }

  /** Notes that the thread has taken a lock, with a change of 1, or freed it, with -1. */
  public static void hold(int lock, int change) {
    OBSERVER.get().hold(lock, change);
  }

  /** Notes an attempt to take a lock. */
  public static boolean tried(int lock, boolean taken) {
    hold(lock, taken ? 1 : 0);
    return taken;
  }

  /** Notes an attempt to take a nestable lock. */
  public static int tried(int lock, int holds) {
    tried(lock, holds > 0);
    return holds;
  }

  /** Notes that the thread knows its number, by which it may pick elements of its own. */
  public static int threadNumber(int number) {
    OBSERVER.get().noteThreadNumber();
    return number;
  }
}
