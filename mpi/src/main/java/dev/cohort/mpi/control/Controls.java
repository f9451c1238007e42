package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds the {@link Control} that fits the way in which a rank was started. */
public final class Controls {
  /** The system property that turns a plain {@code java} command into a job of so many ranks. */
  public static final String RANKS_PROPERTY = "cohort.ranks";

  private Controls() {}

  /** Returns this process's control: its launcher's, or that of a world of one. */
  public static Control forProcess() {
    Assignment assignment = Assignment.ofThisProcess();
    if (assignment != null) {
      return OwnLauncher.of(assignment).begin();
    }
    if (Starter.offersPmi(System.getenv())) {
      return ForeignLauncher.begin();
    }
    Optional<String> complaint = Starter.complaint(System.getenv());
    if (complaint.isPresent()) {
      System.err.print(new Failure(1, complaint.get()).report());
      System.exit(1);
    }
    return new ThreadJob(1, true).controls().getFirst();
  }

  /** Returns the controls of a new job whose ranks are threads of this JVM, in rank order. */
  public static List<Control> forThreads(int ranks) {
    if (ranks < 1) {
      throw new MpiException(ErrorClass.ARG, "a job needs at least 1 rank, not " + ranks);
    }
    return new ThreadJob(ranks, false).controls();
  }

  /**
   * If {@code -Dcohort.ranks=N} is set and this process is no rank, runs this JVM's command as a
   * job of N processes, and exits with the job's status. Otherwise returns.
   */
  public static void launchIfAsked() {
    String asked = System.getProperty(RANKS_PROPERTY);
    if (asked == null || Assignment.ofThisProcess() != null) {
      return;
    }
    String option = "-D" + RANKS_PROPERTY + "=" + asked;
    if (!asked.matches("0*[1-9][0-9]{0,8}")) {
      throw new MpiException(ErrorClass.ARG, option + " is not a positive number of ranks");
    }
    try {
      System.exit(spawner(option).relaunch(Integer.parseInt(asked)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MpiException(ErrorClass.PROC_ABORTED, "the job was ended by an interrupt", e);
    }
  }

  /** Returns the launcher's spawner, or throws an error that says what needed it. */
  public static Spawner spawner(String purpose) {
    Spawner spawner = ServiceLoader.load(Spawner.class).findFirst().orElse(null);
    if (spawner == null) {
      throw new MpiException(
          ErrorClass.OTHER,
          purpose + " needs the launcher: add the dependency dev.cohort:cohort-launcher");
    }
    return spawner;
  }

  /** Prints a failure that ends nothing, and has our launcher exit with its status in the end. */
  public static void reportLate(Failure failure) {
    System.err.print(failure.report());
    Assignment assignment = Assignment.ofThisProcess();
    if (assignment != null) {
      OwnLauncher.of(assignment).spoil(failure.status());
    }
  }
}
