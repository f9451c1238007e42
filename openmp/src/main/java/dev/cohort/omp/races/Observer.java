package dev.cohort.omp.races;

import dev.cohort.omp.runtime.Member;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Follows one thread through its iterations and locks. */
final class Observer {
  /** An access whose indices are still being evaluated. */
  static final class Pending {
    final @Nullable Object array;
    final String site;
    int offset;

    Pending(@Nullable Object array, String site) {
      this.array = array;
      this.site = site;
    }
  }

  private final ArrayDeque<Pending> pending = new ArrayDeque<>();
  private final int[] holds = new int[Long.SIZE];
  private long locks;
  private long iterations;

  /** The depth of shared loops in the watched team. Inner ones are run by this thread alone. */
  private int depth;

  private @Nullable Member numbered;
  private long numberedRegion;

  void push(@Nullable Object array, String site) {
    pending.push(new Pending(array, site));
  }

  /** Returns a site's access. Any above it was cut short by an exception. */
  Pending peek(String site) {
    while (!pending.element().site.equals(site)) {
      pending.pop();
    }
    return pending.element();
  }

  Pending pop(String site) {
    peek(site);
    return pending.pop();
  }

  void begin() {
    if (watched() != null && depth++ == 0) {
      iterations++;
    }
  }

  void end() {
    if (watched() != null) {
      depth--;
    }
  }

  void hold(int lock, int change) {
    int bit = Math.floorMod(lock, Long.SIZE - 1);
    holds[bit] = Math.max(0, holds[bit] + change);
    locks = holds[bit] > 0 ? locks | 1L << bit : locks & ~(1L << bit);
  }

  void noteThreadNumber() {
    numbered = watched();
    numberedRegion = numbered == null ? 0 : numbered.regions();
  }

  void access(@Nullable Object array, int from, int to, String site) {
    Member member = watched();
    if (member != null && array != null && array.getClass().isArray() && !member.isInTask()) {
      long iteration = depth == 0 ? 0 : iterations;
      Access access =
          new Access(
              member.team(),
              member.phase(),
              member.number(),
              member.loops(),
              iteration,
              locks,
              site);
      boolean byNumber = member == numbered && member.regions() == numberedRegion;
      try {
        History.of(array, Array.getLength(array)).add(access, from, to, byNumber);
      } catch (RaceError race) {
        // The program may catch it.
        member.cancel(race);
        throw race;
      }
    }
  }

  /** Returns the thread's place in the one team of several threads around it, if there is one. */
  private static @Nullable Member watched() {
    Member member = Member.current();
    if (member.activeLevel() != 1) {
      return null;
    }
    while (member != null && member.teamSize() == 1) {
      member = member.ancestor(member.level() - 1);
    }
    return member;
  }
}
