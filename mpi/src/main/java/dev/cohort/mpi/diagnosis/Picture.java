package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.diagnosis.Report.Line;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows all ranks' reports, with those that say the same folded into one. */
final class Picture {
  private static final int MOST_GROUPS = 64;
  private static final int MOST_NEAR_MISSES = 4;
  private static final int MOST_VERSIONS = 3;

  /** Two ranks that wait for each other are clearer by their numbers. */
  private static final int SHORTEST_CHAIN = 3;

  private final List<@Nullable Report> reports;

  private Picture(List<@Nullable Report> reports) {
    this.reports = reports;
  }

  /** Takes the reports by rank, with null for one that has exited. */
  static String of(List<@Nullable Report> reports) {
    var picture = new Picture(reports);
    var text = new StringJoiner("\n");
    List<Map.Entry<List<String>, BitSet>> groups = picture.groups();
    for (var group : groups.subList(0, Math.min(groups.size(), MOST_GROUPS))) {
      String head = "  " + ranks(group.getValue()) + ": ";
      text.add(head + String.join("\n" + " ".repeat(Math.min(head.length(), 16)), group.getKey()));
    }
    if (groups.size() > MOST_GROUPS) {
      text.add("  and ranks in " + (groups.size() - MOST_GROUPS) + " other states");
    }
    picture.disagreements().forEach(line -> text.add("  " + line));
    return text.toString();
  }

  /** Returns whether ranks wait in different versions of one collective call. */
  static boolean showsDisagreement(List<@Nullable Report> reports) {
    return !new Picture(reports).disagreements().isEmpty();
  }

  /** Folds ranks that name the same peers, and then those whose peers are equally far away. */
  private List<Map.Entry<List<String>, BitSet>> groups() {
    var alone = new BitSet();
    List<Map.Entry<List<String>, BitSet>> groups = new ArrayList<>();
    for (var group : fold(IntStream.range(0, reports.size()), rank -> lines(rank, false))) {
      if (group.getValue().cardinality() > 1) {
        groups.add(group);
      } else {
        alone.or(group.getValue());
      }
    }
    for (var chain : fold(alone.stream(), rank -> lines(rank, true))) {
      if (chain.getValue().cardinality() >= SHORTEST_CHAIN) {
        groups.add(chain);
      } else {
        groups.addAll(fold(chain.getValue().stream(), rank -> lines(rank, false)));
      }
    }
    groups.sort(Comparator.comparingInt(group -> group.getValue().nextSetBit(0)));
    return groups;
  }

  private static <K> List<Map.Entry<K, BitSet>> fold(IntStream ranks, IntFunction<K> key) {
    Map<K, BitSet> groups = new LinkedHashMap<>();
    ranks.forEach(rank -> groups.computeIfAbsent(key.apply(rank), _ -> new BitSet()).set(rank));
    return List.copyOf(groups.entrySet());
  }

  private List<String> lines(int rank, boolean relative) {
    Report report = reports.get(rank);
    if (report == null) {
      return List.of("exited");
    }
    List<String> lines = new ArrayList<>();
    int nearMisses = 0;
    for (Line line : report.lines()) {
      String peer = relative ? offset(line.peer() - rank) : Integer.toString(line.peer());
      if (!line.isShown()) {
        String made = line.waits() && nearMisses < MOST_NEAR_MISSES ? finishedBy(line) : null;
        if (made != null) {
          nearMisses++;
          lines.add(
              "near miss: rank %s %s and has left it with nothing for this rank, as with a count of 0"
                  .formatted(peer, made));
        }
        continue;
      }
      lines.add(line.text().replace(Line.PEER, peer));
      if (line.waits() && line.peer() != Line.NOBODY && hasFinalized(line.peer())) {
        lines.add("near miss: rank " + peer + " has already finalized");
      }
    }
    return lines;
  }

  /** Returns what a line's peer has made of its collective call, if it has finished that. */
  private @Nullable String finishedBy(Line lacking) {
    Report peer = lacking.peer() == Line.NOBODY ? null : reports.get(lacking.peer());
    for (Line line : peer == null ? List.<Line>of() : peer.lines()) {
      if (!line.isShown() && !line.waits() && line.call().equals(lacking.call())) {
        return line.made();
      }
    }
    return null;
  }

  private boolean hasFinalized(int rank) {
    Report report = reports.get(rank);
    return report == null || report.finalizing();
  }

  /** Counts round the ring of ranks, by the shorter way. */
  private String offset(int distance) {
    int ahead = Math.floorMod(distance, reports.size());
    if (ahead == 0) {
      return "(own)";
    }
    return 2 * ahead <= reports.size()
        ? "(own + " + ahead + ")"
        : "(own - " + (reports.size() - ahead) + ")";
  }

  private List<String> disagreements() {
    Map<String, Map<String, BitSet>> calls = new LinkedHashMap<>();
    for (int rank = 0; rank < reports.size(); rank++) {
      Report report = reports.get(rank);
      for (Line line : report == null ? List.<Line>of() : report.lines()) {
        if (line.isShown() && !line.call().isEmpty()) {
          calls
              .computeIfAbsent(line.call(), _ -> new LinkedHashMap<>())
              .computeIfAbsent(line.made(), _ -> new BitSet())
              .set(rank);
        }
      }
    }
    List<String> lines = new ArrayList<>();
    for (Map<String, BitSet> versions : calls.values()) {
      if (versions.size() > 1) {
        var sides = new StringJoiner(", but ", "ranks disagree about a collective call: ", "");
        versions.entrySet().stream()
            .limit(MOST_VERSIONS)
            .forEach(side -> sides.add(side.getKey() + " on " + ranks(side.getValue())));
        lines.add(sides.toString());
      }
    }
    return lines;
  }

  private static String ranks(BitSet ranks) {
    var text = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
    for (int first = ranks.nextSetBit(0); first >= 0; ) {
      int end = ranks.nextClearBit(first);
      text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = ranks.nextSetBit(end);
    }
    return text.toString();
  }
}
