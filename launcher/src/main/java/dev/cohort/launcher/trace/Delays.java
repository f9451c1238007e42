package dev.cohort.launcher.trace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds who kept the others waiting. A call waits until the last of its messages is sent. That time
 * goes to the sender, but for the parts in which the sender was waiting too, which go further back
 * in the same way. So it ends with the rank that came late, and not with those that passed it on.
 */
final class Delays {
  /** Bounds the work and the stack, in a pipeline of many ranks. */
  private static final int MOST_HOPS = 256;

  /** A rank, and the call to which it was on its way. That is none after its last. */
  record Cause(int rank, Summary.@Nullable SiteTotals site) {}

  /** The time that calls have waited, by its cause. */
  final Map<Cause, Long> caused = new HashMap<>();

  final Map<Summary.SiteTotals, Long> waitedAt = new HashMap<>();

  private final Timeline timeline;

  Delays(Timeline timeline) {
    this.timeline = timeline;
    for (Track track : timeline.tracks()) {
      for (Call call : track.calls()) {
        if (call.awaited != null && call.waited() > 0) {
          waitedAt.merge(call.site, call.waited(), Long::sum);
          follow(call.awaited, call.start, call.start + call.waited(), 0);
        }
      }
    }
  }

  /** Accounts for a span that ends with the sending of a message, from its end backwards. */
  private void follow(Message message, long from, long until, int hops) {
    Track track =
        message.sender != null
            ? message.sender.track
            : Objects.requireNonNull(timeline.ranks.get(message.from)).tracks.getFirst();
    List<Call> calls = track.calls();
    int index = track.lastBy(until);
    Call next = index + 1 < calls.size() ? calls.get(index + 1) : null;
    for (; index >= 0 && until > from; index--) {
      Call call = calls.get(index);
      until = charge(track, next, Math.max(from, call.end), until);
      Message awaited = call == message.sender ? message.after : call.awaited;
      long start = Math.max(from, call.start);
      if (awaited != null && Math.min(awaited.sent, until) > start && hops < MOST_HOPS) {
        follow(awaited, start, charge(track, call, awaited.sent, until), hops + 1);
        until = start;
      }
      next = call;
    }
    charge(track, next, from, until);
  }

  /** Blames a rank for a span, if that is not empty, and returns where what is left ends. */
  private long charge(Track track, @Nullable Call next, long from, long until) {
    if (from >= until) {
      return until;
    }
    caused.merge(new Cause(track.rank(), next == null ? null : next.site), until - from, Long::sum);
    return from;
  }
}
