package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/**
 * Puts hosts on the clock of rank 0, one after another. Each has measured its offset at the start.
 * Its drift since then, and the error of that measurement, follow from its messages with the hosts
 * before it, since none arrives before it was sent.
 */
final class Clocks {
  /** No working clock drifts more. */
  private static final double MOST_DRIFT = 1e-3;

  /** A moment on the host's clock, and one on the common clock that was before it or after. */
  private record Bound(long own, long common, boolean isAfter) {}

  /** The values that all bounds allow. */
  private static final class Range {
    private double least = Double.NEGATIVE_INFINITY;
    private double most = Double.POSITIVE_INFINITY;

    void narrow(double limit, boolean isUpper) {
      least = isUpper ? least : Math.max(least, limit);
      most = isUpper ? Math.min(most, limit) : most;
    }

    /** Returns 0 if that will do, and otherwise what is safest. */
    double correction() {
      if (least <= 0 && most >= 0) {
        return 0;
      }
      // A distant limit comes from a late receiver, and says little.
      double near = least > 0 ? least : most;
      double middle = (least + most) / 2;
      return least > most || Math.abs(middle) < 2 * Math.abs(near) ? middle : near;
    }
  }

  private Clocks() {}

  static void align(Map<Integer, RankLine> ranks) {
    Map<Integer, List<RankLine>> hosts = new TreeMap<>();
    for (RankLine rank : ranks.values()) {
      hosts.computeIfAbsent(rank.leader, _ -> new ArrayList<>()).add(rank);
    }
    Set<Integer> aligned = new HashSet<>();
    for (List<RankLine> host : hosts.values()) {
      LongUnaryOperator time = fit(host.getFirst().clock, bounds(host, aligned));
      for (RankLine rank : host) {
        rank.retime(time);
        aligned.add(rank.rank);
      }
    }
  }

  private static List<Bound> bounds(List<RankLine> host, Set<Integer> aligned) {
    List<Bound> bounds = new ArrayList<>();
    for (RankLine rank : host) {
      for (Message message : rank.sent) {
        if (message.received != Message.NEVER && aligned.contains(message.to)) {
          bounds.add(new Bound(message.sent, message.received, true));
        }
      }
      for (Message message : rank.received) {
        if (aligned.contains(message.from)) {
          bounds.add(new Bound(message.received, message.sent, false));
        }
      }
    }
    return bounds;
  }

  private static LongUnaryOperator fit(Clock clock, List<Bound> bounds) {
    Range drifts = new Range();
    for (Bound bound : bounds) {
      long slack = bound.isAfter ? clock.error() : -clock.error();
      double gap = (double) (bound.common - bound.own - clock.behind() + slack);
      drifts.narrow(gap / Math.max(1, bound.own - clock.at()), bound.isAfter);
    }
    double drift = Math.clamp(drifts.correction(), -MOST_DRIFT, MOST_DRIFT);
    LongUnaryOperator rough =
        time -> time + clock.behind() + Math.round(drift * (time - clock.at()));
    Range errors = new Range();
    for (Bound bound : bounds) {
      errors.narrow((double) (bound.common - rough.applyAsLong(bound.own)), bound.isAfter);
    }
    long error = Math.round(errors.correction());
    return time -> rough.applyAsLong(time) + error;
  }
}
