package dev.cohort.launcher.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.trace.Traffic;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a timeline as one page that needs nothing else. Its totals are JSON. Its calls and
 * messages are packed numbers, which {@code data.js} reads in the order in which this writes them.
 */
final class Page {
  private static final List<String> SCRIPTS =
      List.of("text.js", "data.js", "timeline.js", "panels.js", "main.js");

  private static final int MOST_CAUSES = 2000;

  private final Timeline timeline;
  private final String title;
  private final String failure;
  private final List<Track> tracks;
  private final List<Message> arrows;
  private final Map<String, Integer> comms = new LinkedHashMap<>();

  /** The row of each rank's first track. */
  private final Map<Integer, Integer> firstRows = new HashMap<>();

  Page(Timeline timeline, String title, String failure) {
    this.timeline = timeline;
    this.title = title;
    this.failure = failure;
    tracks = timeline.tracks();
    arrows = timeline.arrows();
    for (int row = 0; row < tracks.size(); row++) {
      firstRows.putIfAbsent(tracks.get(row).rank(), row);
    }
  }

  void write(OutputStream file) throws IOException {
    OutputStream out = new BufferedOutputStream(file);
    copy("page.html", out);
    print("<style>\n", out);
    copy("page.css", out);
    print("</style>\n<script id=\"events\" type=\"application/octet-stream\">", out);
    try (var packed = new BufferedOutputStream(new GZIPOutputStream(base64(out), 1 << 16))) {
      pack(packed);
    }
    print("</script>\n<script id=\"job\" type=\"application/json\">" + job().text(), out);
    print("</script>\n<script>\n'use strict';\n", out);
    for (String script : SCRIPTS) {
      copy(script, out);
    }
    print("</script>\n", out);
    out.flush();
  }

  /** Closing the result leaves the page open. */
  private static OutputStream base64(OutputStream page) {
    return Base64.getEncoder()
        .wrap(
            new FilterOutputStream(page) {
              @Override
              public void write(byte[] bytes, int offset, int length) throws IOException {
                page.write(bytes, offset, length);
              }

              @Override
              public void close() {}
            });
  }

  private static void print(String text, OutputStream out) throws IOException {
    out.write(text.getBytes(US_ASCII));
  }

  private static void copy(String resource, OutputStream out) throws IOException {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(resource))) {
      in.transferTo(out);
    }
  }

  private void pack(OutputStream out) throws IOException {
    for (Track track : tracks) {
      long time = 0;
      for (Call call : track.calls()) {
        pack(out, call.start - time, call.end - call.start, call.site.index, call.repeats);
        pack(out, comms.computeIfAbsent(call.comm, _ -> comms.size()), call.bytes);
        pack(out, argument(call.peer), argument(call.tag));
        pack(out, call.waited(), call.awaited == null ? 0 : call.awaited.from);
        time = call.end;
      }
    }
    long time = 0;
    for (Message message : arrows) {
      long flight =
          message.received == Message.NEVER ? -1 : Math.max(0, message.received - message.sent);
      pack(out, message.sent - time, flight, message.bytes);
      pack(out, row(message.from, message.sender), row(message.to, message.receiver));
      pack(out, message.hasTag() ? message.tag : message.kind == Traffic.COLLECTIVE ? -2 : -1);
      time = message.sent;
    }
  }

  /** Writes numbers with their signs in their lowest bits, seven bits at a time. */
  private static void pack(OutputStream out, long... numbers) throws IOException {
    for (long number : numbers) {
      long bits = number << 1 ^ number >> 63;
      for (; bits >>> 7 != 0; bits >>>= 7) {
        out.write((int) bits | 0x80);
      }
      out.write((int) bits);
    }
  }

  /** Returns a rank or tag, or -2 for any, or -1 for none. */
  private static int argument(int given) {
    return given >= 0 ? given : given == Mpi.ANY_SOURCE || given == Mpi.ANY_TAG ? -2 : -1;
  }

  private int row(int rank, @Nullable Call call) {
    int row = Objects.requireNonNull(firstRows.get(rank));
    while (call != null && tracks.get(row) != call.track) {
      row++;
    }
    return row;
  }

  private Json job() {
    Summary summary = timeline.summary;
    Delays delays = new Delays(timeline);
    Map<Integer, Long> caused = new HashMap<>();
    delays.caused.forEach((cause, nanos) -> caused.merge(cause.rank(), nanos, Long::sum));
    return Json.object(
        "title", title,
        "failure", failure,
        "size", summary.ranks,
        "duration", timeline.duration(),
        "comms", comms.keySet(),
        "messageCount", arrows.size(),
        "ranks", timeline.ranks.values().stream().map(rank -> rank(rank, caused)).toList(),
        "tracks", tracks.stream().map(Page::track).toList(),
        "sites", summary.sites.values().stream().map(site -> site(site, delays)).toList(),
        "causes", causes(delays),
        "ranksPerRow", summary.ranksPerRow,
        "matrix", matrix(summary));
  }

  private Json rank(RankLine rank, Map<Integer, Long> caused) {
    return Json.object(
        "rank", rank.rank,
        "host", rank.host,
        "began", rank.began,
        "kept", rank.kept,
        "ended", rank.ended,
        "isCut", rank.isCut,
        "inCalls", timeline.summary.nanosByRank.getOrDefault(rank.rank, 0L),
        "caused", caused.getOrDefault(rank.rank, 0L));
  }

  private static Json track(Track track) {
    return Json.object(
        "rank", track.rank(), "thread", track.thread(), "count", track.calls().size());
  }

  private static Json site(Summary.SiteTotals totals, Delays delays) {
    return Json.object(
        "call", totals.site.call(),
        "activity", totals.site.activity().ordinal(),
        "place", totals.site.place(),
        "method", totals.site.method(),
        "calls", totals.calls,
        "time", totals.nanos,
        "longest", totals.longest,
        "bytes", totals.bytes,
        "waited", delays.waitedAt.getOrDefault(totals, 0L));
  }

  private static List<Json> causes(Delays delays) {
    return delays.caused.entrySet().stream()
        .sorted(Map.Entry.<Delays.Cause, Long>comparingByValue().reversed())
        .limit(MOST_CAUSES)
        .map(
            entry -> {
              Summary.SiteTotals site = entry.getKey().site();
              return Json.object(
                  "rank", entry.getKey().rank(),
                  "site", site == null ? -1 : site.index,
                  "time", entry.getValue());
            })
        .toList();
  }

  private static List<Json> matrix(Summary summary) {
    return summary.matrix.entrySet().stream()
        .map(
            cell ->
                Json.object(
                    "from", cell.getKey().from(),
                    "to", cell.getKey().to(),
                    "collective", cell.getKey().collective(),
                    "messages", cell.getValue().messages(),
                    "bytes", cell.getValue().bytes()))
        .toList();
  }
}
