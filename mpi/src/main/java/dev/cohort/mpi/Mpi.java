package dev.cohort.mpi;

import dev.cohort.mpi.control.Controls;

/** Where an MPI program starts, and the standard's constants. */
public final class Mpi {
  // None of these is -1, so that a neighbour's rank that fell off the edge is an error.

  /** Receives from any rank: {@code MPI_ANY_SOURCE}. */
  public static final int ANY_SOURCE = Integer.MIN_VALUE + 1;

  /** Receives with any tag: {@code MPI_ANY_TAG}. Tags run from 0 to {@code Integer.MAX_VALUE}. */
  public static final int ANY_TAG = Integer.MIN_VALUE + 2;

  /** The rank with which every send and receive succeeds at once: {@code MPI_PROC_NULL}. */
  public static final int PROC_NULL = Integer.MIN_VALUE + 3;

  /**
   * What the root gives as the root of a collective call on an intercommunicator: {@code MPI_ROOT}.
   */
  public static final int ROOT = Integer.MIN_VALUE + 5;

  /** The version of the standard that Cohort follows: {@code MPI_Get_version}. */
  public static final String STANDARD = "4.1";

  /** No colour, index or count: {@code MPI_UNDEFINED}. */
  public static final int UNDEFINED = Integer.MIN_VALUE + 4;

  private Mpi() {}

  /**
   * Runs this process's rank of a job, from {@code MPI_Init} to {@code MPI_Finalize}. If the
   * program throws, the whole job ends.
   *
   * <p>A process that no launcher started is a world of one, unless it has {@code
   * -Dcohort.ranks=N}: it then starts N copies of itself, and exits with their status.
   */
  public static void run(Program program) {
    ProcessRank.enter(program.getClass(), false).run(program);
    ProcessRank.leave();
  }

  /**
   * Runs a job whose ranks are threads of this JVM, and waits for it. The ranks share static
   * fields. If one throws, the others are stopped, and this throws the same, or an {@link
   * MpiException} around a checked exception.
   */
  public static void run(int ranks, Program program) {
    if (ranks < 1) {
      throw new MpiException(ErrorClass.ARG, "run: a job needs at least 1 rank, not " + ranks);
    }
    new RankThreads(Controls.forThreads(ranks)).run(program);
  }

  /**
   * Starts MPI for a program that cannot be one lambda, and returns the world: {@code MPI_Init}.
   * Where MPI is running already, this returns the same world. Each call needs its {@link #finish}.
   */
  public static Comm init() {
    Rank ofThread = RankThreads.current();
    if (ofThread != null) {
      return ofThread.world;
    }
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    return ProcessRank.init(caller).world;
  }

  /**
   * Answers an {@link #init}, and waits until all ranks have: {@code MPI_Finalize}. A process that
   * exits without it ends the whole job.
   */
  public static void finish() {
    Rank ofThread = RankThreads.current();
    if (ofThread == null) {
      ProcessRank.finish();
    } else {
      ofThread.bootstrap.barrier();
    }
  }

  /** Returns this library's name and version: {@code MPI_Get_library_version}. */
  public static String libraryVersion() {
    return "Cohort 0.1.0";
  }

  /** Returns seconds since some moment in the past: {@code MPI_Wtime}. */
  public static double time() {
    return System.nanoTime() * 1e-9;
  }

  /** Returns the unit of {@link #time}, in seconds: {@code MPI_Wtick}. */
  public static double tick() {
    return 1e-9;
  }
}
