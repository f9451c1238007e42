package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.diagnosis.Report.Line;
import dev.cohort.mpi.diagnosis.Report.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Judges a job's surveys. The ranks answer at different moments, so one survey proves nothing. But
 * if none has had a frame between two of them, there was a moment when all were as they say.
 */
public final class Watch {
  /** Stands for the answer of a rank that has given none. */
  public static final String SILENT = "silent";

  /** What to tell the user, and whether the job must end. */
  public record Verdict(String text, boolean fatal) {}

  /** Looking at threads is costly, so it waits for some quiet surveys, and is not done at each. */
  private static final int FIRST_LOOK = 2;

  private static final int SURVEYS_PER_LOOK = 4;

  private List<Long> lastMoves = List.of();
  private int quiet;
  private boolean wasBlocked;
  private boolean hasWarned;

  /** Returns whether the next survey should ask for details. */
  public boolean wantsDetails() {
    return wasBlocked || quiet % SURVEYS_PER_LOOK == FIRST_LOOK;
  }

  /**
   * Takes a survey, and returns a verdict if there is anything to say.
   *
   * @param answers by rank: empty before it has started MPI, and null once it has exited
   */
  public @Nullable Verdict next(List<@Nullable String> answers) {
    boolean detailed = wantsDetails();
    List<@Nullable Report> all = parse(answers);
    List<Report> live = all.stream().filter(Objects::nonNull).toList();
    List<Long> moves = live.stream().map(Report::moves).toList();
    boolean still = isStalled(live, live.size() < all.size()) && moves.equals(lastMoves);
    boolean blocked = still && live.stream().allMatch(rank -> rank.state() != State.WAITING);
    boolean confirmed = blocked && wasBlocked;
    lastMoves = moves;
    quiet = still ? quiet + 1 : 0;
    wasBlocked = blocked;
    // No other thread can mend a collective call that ranks disagree about.
    if (confirmed || (still && Picture.showsDisagreement(all))) {
      return new Verdict(
          "deadlock: every rank waits, and no message is on its way\n" + Picture.of(all), true);
    }
    if (!still || !detailed || blocked || hasWarned) {
      return null;
    }
    hasWarned = true;
    return new Verdict(
        "every rank waits, but another thread may yet send, so the job goes on\n" + Picture.of(all),
        false);
  }

  /** What waits for a rank that has exited will wait for ever. */
  private static boolean isStalled(List<Report> live, boolean anyExited) {
    return !live.isEmpty()
        && live.stream().noneMatch(rank -> rank.state() == State.BUSY)
        && live.stream().mapToLong(Report::balance).sum() == 0
        && (anyExited || live.stream().noneMatch(Report::backlog));
  }

  /** Returns a line or more for each group of ranks that are in the same state. */
  public static String picture(List<@Nullable String> answers) {
    return Picture.of(parse(answers));
  }

  private static List<@Nullable Report> parse(List<@Nullable String> answers) {
    List<@Nullable Report> reports = new ArrayList<>();
    for (String answer : answers) {
      reports.add(
          switch (answer) {
            case null -> null;
            case "" -> busy("has not started MPI");
            case SILENT -> busy("does not answer; it may be stopped, or in a debugger");
            default -> Report.parse(answer);
          });
    }
    return reports;
  }

  private static Report busy(String why) {
    return new Report(State.BUSY, false, 0, 0, false, List.of(new Line(why)));
  }
}
