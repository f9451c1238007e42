package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.engine.Inspection.Item;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dossiers of a rank's open communicators, and of the last few that have closed. */
public final class Dossiers {
  private static final int MOST_CLOSED = 16;

  private final Map<Integer, Dossier> open = new HashMap<>();
  private final ArrayDeque<Dossier> closed = new ArrayDeque<>();

  /** Adds a dossier, unless its context has one. */
  public synchronized void add(Dossier dossier) {
    open.putIfAbsent(dossier.context.id(), dossier);
  }

  public synchronized void close(int id) {
    Dossier dossier = open.remove(id);
    if (dossier != null) {
      closed.add(dossier);
    }
    if (closed.size() > MOST_CLOSED) {
      closed.remove();
    }
  }

  /** Returns the user's communicators, open or lately closed. */
  synchronized List<Dossier> users() {
    return Stream.concat(open.values().stream(), closed.reversed().stream())
        .filter(Dossier::isUsers)
        .toList();
  }

  /** Finds a message's communicator. One that goes out has the receiver's id for it. */
  synchronized @Nullable Dossier of(Item item) {
    Dossier own = item.outgoing() ? null : open.get(item.communicator());
    if (own != null) {
      return own;
    }
    List<Dossier> candidates = new ArrayList<>(closed);
    if (item.outgoing()) {
      candidates.addAll(open.values());
    }
    for (Dossier dossier : candidates) {
      int place = item.outgoing() ? dossier.context.placeOf(item.peer()) : dossier.context.rank();
      if (place >= 0 && dossier.context.idAt(place) == item.communicator()) {
        return dossier;
      }
    }
    return null;
  }
}
