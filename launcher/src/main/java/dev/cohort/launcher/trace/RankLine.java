package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Activity;
import dev.cohort.mpi.trace.Clock;
import dev.cohort.mpi.trace.Entry;
import dev.cohort.mpi.trace.Recording;
import dev.cohort.mpi.trace.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's part of a timeline. */
final class RankLine {
  final int rank;
  final String host;
  final int leader;
  final Clock clock;
  final boolean isCut;
  final List<Track> tracks;

  /** These are in the order of time. */
  final List<Message> sent = new ArrayList<>();

  final List<Message> received = new ArrayList<>();

  long began;

  /** From when on it has all calls and messages. */
  long kept;

  /** When it made its last call, or else when the job was over. */
  long ended;

  private final Map<Integer, List<Message>> sentByRank = new HashMap<>();
  private List<Entry.Received> receipts = new ArrayList<>();

  RankLine(int rank, Recording recording, Summary summary) {
    this.rank = rank;
    host = recording.host();
    leader = recording.leader();
    clock = recording.clock();
    isCut = recording.isCut();
    began = recording.began();
    kept = isCut ? Long.MAX_VALUE : began;
    Map<Integer, Track> lanes = new TreeMap<>();
    lanes.put(0, new Track(rank, 0, recording.lane(0), new ArrayList<>()));
    Map<Integer, Summary.SiteTotals> sites = new HashMap<>();
    recording.forEach(
        entry -> {
          switch (entry) {
            case Entry.Call call -> {
              kept = Math.min(kept, call.end());
              var site = sites.computeIfAbsent(call.site(), at -> summary.of(recording.site(at)));
              add(call, site, recording, lanes);
            }
            case Entry.Sent message -> add(new Message(rank, message));
            case Entry.Received receipt -> {
              kept = Math.min(kept, receipt.time());
              receipts.add(receipt);
            }
          }
        });
    for (Entry.Call open : recording.unfinished()) {
      long end = Math.max(open.start(), recording.ended());
      var call =
          new Entry.Call(
              open.start(), end, open.lane(), open.site(), open.details(), Call.UNFINISHED);
      var site = summary.of(recording.site(open.site()));
      long nanos = end - open.start();
      summary.add(rank, site, new Recording.Totals(1, nanos, nanos, open.details().bytes()));
      add(call, site, recording, lanes);
    }
    tracks = List.copyOf(lanes.values());
    List<Call> calls = tracks.getFirst().calls();
    ended = tracks.stream().anyMatch(RankLine::endsInOrder) ? lastEnd() : recording.ended();
    kept = Math.min(kept, calls.isEmpty() ? ended : calls.getFirst().end);
  }

  private static boolean endsInOrder(Track track) {
    return !track.calls().isEmpty() && track.calls().getLast().site.site.call().equals("finalize");
  }

  private long lastEnd() {
    long last = began;
    for (Track track : tracks) {
      last = track.calls().isEmpty() ? last : Math.max(last, track.calls().getLast().end);
    }
    return last;
  }

  private void add(
      Entry.Call call, Summary.SiteTotals site, Recording recording, Map<Integer, Track> lanes) {
    Track track =
        lanes.computeIfAbsent(
            call.lane(), lane -> new Track(rank, lane, recording.lane(lane), new ArrayList<>()));
    track.calls().add(new Call(track, call, site, recording.comm(call.details().comm())));
  }

  private void add(Message message) {
    kept = Math.min(kept, message.sent);
    sent.add(message);
    sentByRank.computeIfAbsent(message.to, _ -> new ArrayList<>()).add(message);
  }

  /** Finds the messages that this rank has received, as far as their senders have kept them. */
  void findMessages(Map<Integer, RankLine> ranks) {
    for (Entry.Received receipt : receipts) {
      RankLine sender = ranks.get(receipt.rank());
      Message message = sender == null ? null : sender.sentTo(rank, receipt.number());
      if (message != null) {
        message.received = receipt.time();
        received.add(message);
      }
    }
    receipts = List.of();
  }

  private @Nullable Message sentTo(int other, long number) {
    List<Message> messages = sentByRank.getOrDefault(other, List.of());
    for (int low = 0, high = messages.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      Message message = messages.get(middle);
      if (message.number == number) {
        return message;
      }
      low = message.number < number ? middle + 1 : low;
      high = message.number < number ? high : middle;
    }
    return null;
  }

  /** Moves all that this rank has timed to another clock. */
  void retime(LongUnaryOperator time) {
    began = time.applyAsLong(began);
    kept = time.applyAsLong(kept);
    ended = time.applyAsLong(ended);
    for (Track track : tracks) {
      for (Call call : track.calls()) {
        call.start = time.applyAsLong(call.start);
        call.end = time.applyAsLong(call.end);
      }
    }
    sent.forEach(message -> message.sent = time.applyAsLong(message.sent));
    received.forEach(message -> message.received = time.applyAsLong(message.received));
  }

  /** Finds the call at this rank's end of each message, and what each call has awaited. */
  void findCalls() {
    int next = 0;
    for (Message message : sent) {
      for (; next < received.size() && received.get(next).received <= message.sent; next++) {
        findReceiver(received.get(next));
      }
      for (Track track : tracks) {
        // Among threads, the likeliest sender is the one that came last.
        Call call = track.at(message.sent);
        if (call != null && (message.sender == null || call.start > message.sender.start)) {
          message.sender = call;
          message.after = call.awaited;
        }
      }
    }
    received.subList(next, received.size()).forEach(this::findReceiver);
  }

  private void findReceiver(Message message) {
    Call found = null;
    for (Track track : tracks) {
      // Among threads, the likeliest receiver is the one that returns first.
      Call call = track.at(message.received);
      if (call != null && mayAwait(call, message) && (found == null || call.end < found.end)) {
        found = call;
      }
    }
    message.receiver = found;
    if (found != null
        && message.from != rank
        && (found.awaited == null || message.sent > found.awaited.sent)) {
      found.awaited = message;
    }
  }

  /** A send makes progress for receives too, but waits only for answers. */
  private static boolean mayAwait(Call call, Message message) {
    return call.site.site.activity() != Activity.SEND || message.kind == Traffic.ANSWER;
  }
}
