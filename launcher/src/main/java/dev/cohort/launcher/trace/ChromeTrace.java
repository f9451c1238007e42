package dev.cohort.launcher.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.trace.Site;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes a timeline in the Chrome trace format: a process for each rank, a complete event for each
 * call, and a flow for each message.
 */
final class ChromeTrace {
  /** Perfetto takes thread ids to differ between processes, and 0 for the idle task. */
  private static final int IDS_PER_RANK = 100;

  /** The lane for the ends of messages that moved outside any call, since a flow needs a slice. */
  private static final int BACKGROUND = IDS_PER_RANK - 1;

  private final Writer out;
  private String separator = "\n";

  private ChromeTrace(Writer out) {
    this.out = out;
  }

  static void write(Timeline timeline, String title, OutputStream file) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(file, US_ASCII), 1 << 16);
    ChromeTrace trace = new ChromeTrace(out);
    out.write("{\"traceEvents\":[");
    for (RankLine rank : timeline.ranks.values()) {
      trace.write(rank);
    }
    long id = 0;
    for (Message message : timeline.arrows()) {
      if (message.received != Message.NEVER) {
        trace.write(message, ++id);
      }
    }
    out.write("\n],\"displayTimeUnit\":\"ns\",\"otherData\":");
    out.write(Json.object("program", title).text() + "}\n");
    out.flush();
  }

  private void write(RankLine rank) throws IOException {
    String name = "rank " + rank.rank + " on " + rank.host;
    describe("process_name", rank.rank, 0, Json.object("name", name));
    describe("process_sort_index", rank.rank, 0, Json.object("sort_index", rank.rank));
    describe("thread_name", rank.rank, BACKGROUND, Json.object("name", "in the background"));
    for (Track track : rank.tracks) {
      describe("thread_name", rank.rank, track.lane(), Json.object("name", track.thread()));
      for (Call call : track.calls()) {
        Site site = call.site.site;
        event(
            "X",
            site.call(),
            rank.rank,
            track.lane(),
            "cat",
            site.activity().name().toLowerCase(Locale.ROOT),
            "ts",
            micros(call.start),
            "dur",
            micros(call.end - call.start),
            "args",
            arguments(call));
      }
    }
  }

  private static Json arguments(Call call) {
    List<Object> all =
        new ArrayList<>(List.of("site", call.site.site.place(), "bytes", call.bytes));
    if (!call.comm.isEmpty()) {
      all.addAll(List.of("comm", call.comm));
    }
    if (call.peer >= 0 || call.peer == Mpi.ANY_SOURCE) {
      all.addAll(List.of("peer", call.peer >= 0 ? call.peer : "any"));
    }
    if (call.tag >= 0 || call.tag == Mpi.ANY_TAG) {
      all.addAll(List.of("tag", call.tag >= 0 ? call.tag : "any"));
    }
    if (call.awaited != null && call.waited() > 0) {
      all.addAll(List.of("waited_for", call.awaited.from, "waited_us", micros(call.waited())));
    }
    if (call.repeats != 1) {
      all.addAll(call.repeats > 1 ? List.of("calls", call.repeats) : List.of("returned", false));
    }
    return Json.object(all.toArray());
  }

  private void write(Message message, long id) throws IOException {
    String name = message.kind.name().toLowerCase(Locale.ROOT);
    // Viewers drop a flow that ends before it starts, as one between hosts may seem to.
    long sent = Math.min(message.sent, message.received - 1);
    Call sender = message.sender != null && message.sender.start <= sent ? message.sender : null;
    int from = lane(sender, "sent", message.from, sent);
    int to = lane(message.receiver, "received", message.to, message.received);
    event("s", name, message.from, from, "cat", "mpi", "id", id, "ts", micros(sent));
    event(
        "f",
        name,
        message.to,
        to,
        "cat",
        "mpi",
        "id",
        id,
        "ts",
        micros(message.received),
        "bp",
        "e");
  }

  /** Returns the lane of the slice at a flow's end, and makes one if there is no call. */
  private int lane(@Nullable Call call, String name, int rank, long time) throws IOException {
    if (call != null) {
      return call.track.lane();
    }
    event("X", name, rank, BACKGROUND, "cat", "background", "ts", micros(time), "dur", micros(1));
    return BACKGROUND;
  }

  private void describe(String what, int rank, int lane, Json value) throws IOException {
    event("M", what, rank, lane, "args", value);
  }

  private void event(String phase, String name, int rank, int lane, Object... rest)
      throws IOException {
    long process = (rank + 1L) * IDS_PER_RANK;
    List<Object> members =
        new ArrayList<>(List.of("ph", phase, "name", name, "pid", process, "tid", process + lane));
    members.addAll(List.of(rest));
    out.write(separator);
    out.write(Json.object(members.toArray()).text());
    separator = ",\n";
  }

  private static BigDecimal micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3);
  }
}
