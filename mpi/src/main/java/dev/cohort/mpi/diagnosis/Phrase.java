package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.collective.CallStamp;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.diagnosis.Report.Line;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Inspection.Item;
import dev.cohort.mpi.engine.Signature;
import org.jspecify.annotations.Nullable;

/**
 * Puts a message into the user's terms.
 *
 * @param ranks the size of the job, whose ranks' indices in the engine are their world ranks
 */
record Phrase(Item item, @Nullable Dossier dossier, int ranks) {
  /** Returns whether the user has chosen its tag, or made its collective call. */
  boolean isUsers() {
    return item.isUsers() && (dossier == null || dossier.isUsers());
  }

  /** Returns the peer's rank in the world, or NOBODY. */
  int worldRank() {
    return item.peer() >= 0 && item.peer() < ranks ? item.peer() : Line.NOBODY;
  }

  /** Returns a text such as "from rank 1, tag 5, on MPI_COMM_WORLD", with its own word for 1. */
  String route(String worldRank) {
    String tag = item.tag() == Envelope.ANY ? ", any tag" : ", tag " + item.tag();
    return (item.outgoing() ? "to " : "from ")
        + peer(worldRank)
        + (isUsers() && !item.isCollective() ? tag : "")
        + ", on "
        + communicator();
  }

  String route() {
    return route(Integer.toString(item.peer()));
  }

  String peer(String worldRank) {
    if (item.peer() == Envelope.ANY) {
      return "any rank";
    }
    int rank = dossier == null ? item.peer() : dossier.context.partners().rankOf(item.peer());
    if (worldRank() == Line.NOBODY) {
      return dossier == null ? "another job" : "rank " + rank + " (of another job)";
    }
    return rank == item.peer() || rank < 0
        ? (dossier == null ? "world rank " : "rank ") + worldRank
        : "rank " + rank + " (world rank " + worldRank + ")";
  }

  String communicator() {
    return dossier == null ? "a closed communicator" : dossier.toString();
  }

  /** Returns what the message's collective call is. */
  String made() {
    return CallStamp.describe(item.signature());
  }

  /** Returns which of its communicator's collective calls that is. */
  String ordinal() {
    return (dossier != null && dossier.agenda.isInOrder(item.tag())
            ? "collective call " + (item.tag() + 1)
            : "a collective call")
        + " on "
        + communicator();
  }

  /** Names the collective call alike on all its ranks, if their versions of it compare. */
  String key() {
    return dossier == null
            || dossier.context.remote() != null
            || !isUsers()
            || Signature.element(item.signature()) == TypeMap.MIXED_ELEMENT
        ? ""
        : call();
  }

  /** Names the collective call alike on all its ranks, or is empty if it is none of the user's. */
  String call() {
    return dossier == null || !isUsers() || !item.isCollective()
        ? ""
        : dossier.nameOfCall(item.tag());
  }

  /** Says what the sender of an unreceived message has called, and what this rank has. */
  String bothCalls() {
    String own = dossier == null ? "made another call" : dossier.agenda.recall(item.tag());
    return "in %s, %s called %s and sent %d bytes, and this rank %s"
        .formatted(ordinal(), peer(Integer.toString(item.peer())), made(), item.bytes(), own);
  }
}
