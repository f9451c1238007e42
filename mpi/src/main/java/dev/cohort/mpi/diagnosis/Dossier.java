package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.collective.Agenda;
import dev.cohort.mpi.engine.Context;

/** What a diagnosis needs to know of a communicator, without keeping the communicator itself. */
public final class Dossier {
  final Context context;
  final Agenda agenda;

  /** The user's name for it, which may be empty. */
  public volatile String name = "";

  /** What the library has it for, such as "a window", or empty if it is the user's. */
  public volatile String purpose = "";

  public Dossier(Context context, Agenda agenda) {
    this.context = context;
    this.agenda = agenda;
  }

  boolean isUsers() {
    return purpose.isEmpty();
  }

  /** Names one of its collective calls alike on all its ranks. */
  String nameOfCall(int number) {
    int second = context.remote() == null ? 0 : context.size();
    int first = context.peer(0) < context.peer(second) ? 0 : second;
    return context.peer(first) + " " + context.idAt(first) + " " + number;
  }

  @Override
  public String toString() {
    if (!isUsers()) {
      return Report.printable(purpose);
    }
    return !name.isEmpty()
        ? Report.printable(name)
        : context.remote() == null
            ? "an unnamed communicator of " + context.size()
            : "an unnamed intercommunicator";
  }
}
