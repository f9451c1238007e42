package dev.cohort.launcher.job;

import dev.cohort.launcher.host.Reports;
import dev.cohort.launcher.output.JobOutput;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.diagnosis.Watch;
import java.util.concurrent.TimeUnit;

/** Surveys a job again and again, and acts on what {@link Watch} makes of the answers. */
record Watchman(JobState state, JobOutput output) implements Runnable {
  /** The pause before each survey. */
  static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

  @Override
  public void run() {
    Watch watch = new Watch();
    try {
      do {
        // A rank that is stopped only delays the survey.
        Watch.Verdict verdict =
            watch.next(state.surveys().take(watch.wantsDetails(), Long.MAX_VALUE));
        if (verdict != null && verdict.fatal()) {
          state.fail(Reports.NOBODY, new Failure(1, verdict.text()));
        } else if (verdict != null) {
          output.say(verdict.text());
        }
      } while (!state.awaitEnd(PERIOD_NANOS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
