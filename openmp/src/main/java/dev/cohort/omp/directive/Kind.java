package dev.cohort.omp.directive;

import java.util.List;
import java.util.Locale;

/** The directives, and the clauses that each takes. */
public enum Kind {
  PARALLEL(Clauses.REGION),
  FOR(Clauses.SHARING + Clauses.LOOP + " nowait"),
  PARALLEL_FOR(Clauses.REGION + Clauses.LOOP + " lastprivate"),
  SECTIONS(Clauses.SHARING + " nowait"),
  PARALLEL_SECTIONS(Clauses.REGION + " lastprivate"),
  SECTION(""),
  SINGLE("private firstprivate copyprivate nowait"),
  MASTER(""),
  CRITICAL(""),
  ATOMIC("read write update capture"),
  ORDERED(""),
  TASK("if default shared private firstprivate"),
  BARRIER(""),
  FLUSH(""),
  TASKWAIT(""),
  THREADPRIVATE("");

  private static final class Clauses {
    static final String REGION =
        "if num_threads default shared private firstprivate copyin reduction";
    static final String SHARING = "private firstprivate lastprivate reduction";
    static final String LOOP = " schedule collapse ordered";
  }

  private final String clauses;

  Kind(String clauses) {
    this.clauses = clauses;
  }

  /** Tells whether it starts a team. */
  public boolean isRegion() {
    return this == PARALLEL || this == PARALLEL_FOR || this == PARALLEL_SECTIONS;
  }

  /** Tells whether its statement becomes a lambda. */
  public boolean isLambda() {
    return isRegion() || this == TASK;
  }

  /** Tells whether it shares out a loop. */
  public boolean isLoop() {
    return this == FOR || this == PARALLEL_FOR;
  }

  /** Tells whether it shares out sections. */
  public boolean hasSections() {
    return this == SECTIONS || this == PARALLEL_SECTIONS;
  }

  /** Tells whether all threads of an existing team must reach it. */
  public boolean needsWholeTeam() {
    return this == FOR || this == SECTIONS || this == SINGLE || this == BARRIER;
  }

  /** Tells whether it applies to no statement. */
  public boolean standsAlone() {
    return this == BARRIER || this == FLUSH || this == TASKWAIT || this == THREADPRIVATE;
  }

  List<String> clauses() {
    return clauses.isEmpty() ? List.of() : List.of(clauses.split(" ", -1));
  }

  String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public String toString() {
    return "omp " + words();
  }
}
