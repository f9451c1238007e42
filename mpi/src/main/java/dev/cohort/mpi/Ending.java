package dev.cohort.mpi;

import dev.cohort.mpi.diagnosis.Leftovers;
import dev.cohort.mpi.engine.Inspection;
import dev.cohort.mpi.engine.Markers;
import dev.cohort.mpi.plan.Collective;

/** A rank's part in {@code MPI_Finalize}: it waits for the others, and reports what is left. */
final class Ending {
  private static final String CALL = "finalize";

  private final Rank rank;
  private volatile boolean underWay;
  private boolean reported;

  Ending(Rank rank) {
    this.rank = rank;
  }

  boolean isUnderWay() {
    return underWay;
  }

  void finalizeRank() {
    if (Interception.sees(rank.bootstrap)) {
      Interception.around(rank.bootstrap, CALL, this::finalizeRank);
      return;
    }
    underWay = true;
    try {
      Markers.awaitDelivery(rank.engine, rank.world.size());
      // Until all are here, a rank may still need this one to take or deliver a message.
      barrier();
      if (!ProcessRank.hasOtherUsers(rank)) {
        report();
      }
      // A rank that starts MPI again must not send what another would take for a leftover.
      barrier();
    } finally {
      underWay = false;
    }
  }

  /** Reports for a process that has used only sessions, which do not wait for each other. */
  void reportAtExit() {
    try {
      if (!reported) {
        report();
      }
    } catch (MpiException e) {
      rank.aborter.abort(1, e);
    }
  }

  private void barrier() {
    rank.bootstrap.collective(CALL, Collective.BARRIER).runBlocking();
  }

  private void report() {
    reported = true;
    Inspection left = Inspection.ofLeftovers(rank.engine, rank.bootstrap.context.id());
    long unawaited = rank.unawaitedRequests();
    if (left != null || unawaited > 0) {
      Leftovers.report(left, unawaited, rank.dossiers, rank.world.rank(), rank.world.size());
    }
  }
}
