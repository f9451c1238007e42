package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Logbook.Entry;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Our launcher, as a rank sees it. The rank keeps a {@link Logbook} for it, has a {@link Lifeline}
 * to it, and speaks PMI only if it has something to publish or look up.
 */
final class OwnLauncher implements Supervisor {
  private static @Nullable OwnLauncher ofThisProcess;

  private final Assignment assignment;
  private final Lifeline lifeline;
  private final Logbook.Pen logbook;
  private final Turnstile turnstile;
  private @Nullable PmiClient pmi;

  private OwnLauncher(Assignment assignment) {
    this.assignment = assignment;
    lifeline = Lifeline.start(assignment);
    turnstile = new Turnstile(assignment.folder().resolve("turnstile").toFile(), assignment.size());
    try {
      logbook = new Logbook(assignment).open();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    note(Entry.STARTED);
    ExitNote.leaveAtExit(logbook);
  }

  /** Returns this process's launcher. The first call tells it that the process has started. */
  static synchronized OwnLauncher of(Assignment assignment) {
    if (ofThisProcess == null) {
      ofThisProcess = new OwnLauncher(assignment);
    }
    return ofThisProcess;
  }

  /** Begins a run of MPI in this process. */
  Control begin() {
    note(Entry.BEGUN);
    return new ProcessControl(assignment, this);
  }

  @Override
  public synchronized PmiClient pmi() {
    if (pmi == null) {
      pmi = new PmiClient(lifeline.connect());
    }
    return pmi;
  }

  @Override
  public void meet() {
    try {
      turnstile.pass();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public Error abort(int status, Throwable cause) {
    return lifeline.abort(status, cause);
  }

  @Override
  public synchronized void finish() {
    if (pmi != null) {
      pmi.finish();
      pmi = null;
    }
    note(Entry.FINISHED);
  }

  @Override
  public void onSurvey(Function<Boolean, String> status) {
    lifeline.onSurvey(status);
  }

  /** Gives the job an exit status for the case that it otherwise succeeds. */
  void spoil(int status) {
    lifeline.spoil(status);
  }

  private void note(Entry entry) {
    try {
      logbook.note(entry);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private Error cannotWrite(IOException cause) {
    String why = "cannot write in " + assignment.folder() + ": " + cause.getMessage();
    return abort(1, new MpiException(ErrorClass.PROC_ABORTED, why, cause));
  }
}
