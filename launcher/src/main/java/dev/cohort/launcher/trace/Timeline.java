package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Recording;
import dev.cohort.mpi.trace.Traffic;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** All ranks' calls and messages. Once linked, its times are nanoseconds since the job began. */
final class Timeline {
  final SortedMap<Integer, RankLine> ranks = new TreeMap<>();
  final Summary summary = new Summary();

  void add(int rank, Recording recording) {
    summary.add(rank, recording);
    ranks.put(rank, new RankLine(rank, recording, summary));
  }

  /** Joins the ranks by their messages, and puts them on one clock. */
  void link() {
    ranks.values().forEach(rank -> rank.findMessages(ranks));
    Clocks.align(ranks);
    long start = ranks.values().stream().mapToLong(rank -> rank.began).min().orElse(0);
    ranks.values().forEach(rank -> rank.retime(time -> time - start));
    ranks.values().forEach(RankLine::findCalls);
  }

  long duration() {
    return ranks.values().stream().mapToLong(rank -> rank.ended).max().orElse(0);
  }

  List<Track> tracks() {
    return ranks.values().stream().flatMap(rank -> rank.tracks.stream()).toList();
  }

  /** Returns the messages whose fate is known, by their senders and then by time. */
  List<Message> arrows() {
    return ranks.values().stream()
        .flatMap(rank -> rank.sent.stream())
        .filter(message -> message.kind != Traffic.ANSWER && isKnown(message))
        .toList();
  }

  private boolean isKnown(Message message) {
    RankLine receiver = ranks.get(message.to);
    return receiver != null
        && (message.received != Message.NEVER || !receiver.isCut || message.sent > receiver.kept);
  }
}
