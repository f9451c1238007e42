package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.collective.CallStamp;
import dev.cohort.mpi.engine.Inspection;
import dev.cohort.mpi.engine.Inspection.Item;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports what a rank has left undone at its end. */
public final class Leftovers {
  private static final int MOST_LINES = 8;

  private Leftovers() {}

  /**
   * Prints the messages and requests that are left.
   *
   * @param unawaited how many requests no call has completed
   * @throws MpiException if a message of a collective call is left, since ranks then disagree
   */
  public static void report(
      @Nullable Inspection end, long unawaited, Dossiers dossiers, int rank, int ranks) {
    List<String> lines = new ArrayList<>();
    Phrase stray = null;
    for (Item item : end == null ? List.<Item>of() : end.unreceived()) {
      var message = new Phrase(item, dossiers.of(item), ranks);
      if (message.isUsers() && message.worldRank() != Report.Line.NOBODY) {
        if (!item.isCollective()) {
          lines.add("never received a message of " + item.bytes() + " bytes " + message.route());
        } else if (CallStamp.isCall(item.signature())) {
          stray = message; // The last, since only recent calls are remembered.
        }
      }
    }
    if (stray != null) {
      throw new MpiException(
          ErrorClass.NOT_SAME,
          "finalize: ranks disagree about a collective call: " + stray.bothCalls());
    }
    for (Item item : end == null ? List.<Item>of() : end.unattended()) {
      var message = new Phrase(item, dossiers.of(item), ranks);
      if (message.isUsers()) {
        String what =
            item.isCollective()
                ? message.made() + ", " + message.ordinal()
                : (item.outgoing() ? "a send " : "a receive ") + message.route();
        lines.add("never completed " + what);
        unawaited -= item.isCollective() ? 0 : 1;
      }
    }
    if (lines.size() > MOST_LINES) {
      int more = lines.size() - MOST_LINES;
      lines.subList(MOST_LINES, lines.size()).clear();
      lines.add("has left " + more + " more");
    }
    if (unawaited > 0) {
      lines.add("never awaited " + unawaited + (unawaited == 1 ? " request" : " requests"));
    }
    lines.forEach(line -> System.err.println("cohort: rank " + rank + " " + line));
  }
}
