package dev.cohort.omp;

import dev.cohort.omp.runtime.Member;
import dev.cohort.omp.runtime.Settings;

/** OpenMP's routines. In a program that was not translated, they report one thread. */
public final class Omp {
  private static final long START = System.nanoTime();

  private Omp() {}

  /**
   * Returns this thread's number in its team, counted over all nodes: {@code omp_get_thread_num}.
   */
  public static int getThreadNum() {
    return Member.current().number();
  }

  /** Returns the size of this thread's team, on all nodes: {@code omp_get_num_threads}. */
  public static int getNumThreads() {
    return Member.current().teamSize();
  }

  /**
   * Returns the size of a team that would start here, on all nodes: {@code omp_get_max_threads}.
   */
  public static int getMaxThreads() {
    return Member.current().nextTeamSize();
  }

  /** Sets the threads of the teams that this thread starts: {@code omp_set_num_threads}. */
  public static void setNumThreads(int threads) {
    Member member = Member.current();
    member.settings(member.settings().withThreads(threads));
  }

  /** Returns the processors that this process may use: {@code omp_get_num_procs}. */
  public static int getNumProcs() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Returns the most threads that a node's team may have: {@code omp_get_thread_limit}. */
  public static int getThreadLimit() {
    return Settings.MOST_THREADS;
  }

  /** Tells whether a region of several threads encloses the call: {@code omp_in_parallel}. */
  public static boolean inParallel() {
    return getActiveLevel() > 0;
  }

  /** Returns the number of enclosing regions: {@code omp_get_level}. */
  public static int getLevel() {
    return Member.current().level();
  }

  /** Returns the number of enclosing regions of several threads: {@code omp_get_active_level}. */
  public static int getActiveLevel() {
    return Member.current().activeLevel();
  }

  /** Returns the thread's number at an outer level, or -1: {@code omp_get_ancestor_thread_num}. */
  public static int getAncestorThreadNum(int level) {
    Member ancestor = Member.current().ancestor(level);
    return ancestor == null ? -1 : ancestor.number();
  }

  /** Returns the size of the team at an outer level, or -1: {@code omp_get_team_size}. */
  public static int getTeamSize(int level) {
    Member ancestor = Member.current().ancestor(level);
    return ancestor == null ? -1 : ancestor.teamSize();
  }

  /** Sets how many nested regions may have several threads: {@code omp_set_max_active_levels}. */
  public static void setMaxActiveLevels(int levels) {
    Member member = Member.current();
    member.settings(member.settings().withActiveLevels(levels));
  }

  /** Returns that limit, which is 1 at first: {@code omp_get_max_active_levels}. */
  public static int getMaxActiveLevels() {
    return Member.current().settings().activeLevels();
  }

  /** Lifts that limit, or sets it to 1: {@code omp_set_nested}. */
  public static void setNested(boolean nested) {
    setMaxActiveLevels(nested ? Integer.MAX_VALUE : 1);
  }

  /** Tells whether a nested region may have several threads: {@code omp_get_nested}. */
  public static boolean getNested() {
    return getMaxActiveLevels() > 1;
  }

  /** Has no effect, since a team always gets the threads it asks for: {@code omp_set_dynamic}. */
  public static void setDynamic(boolean dynamic) {}

  /** Returns false, since a team always gets the threads it asks for: {@code omp_get_dynamic}. */
  public static boolean getDynamic() {
    return false;
  }

  /** Sets what {@code schedule(runtime)} means: {@code omp_set_schedule}. */
  public static void setSchedule(Schedule.Kind kind, long chunk) {
    Member member = Member.current();
    member.settings(member.settings().withSchedule(new Schedule(kind, Math.max(0, chunk))));
  }

  /** Returns what {@code schedule(runtime)} means: {@code omp_get_schedule}. */
  public static Schedule getSchedule() {
    return Member.current().settings().schedule();
  }

  /** Returns the seconds since some fixed moment: {@code omp_get_wtime}. */
  public static double getWtime() {
    return (System.nanoTime() - START) * getWtick();
  }

  /** Returns the unit of that clock, in seconds: {@code omp_get_wtick}. */
  public static double getWtick() {
    return 1e-9;
  }
}
