package dev.cohort.contractor.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A waiting job's way round its nodes: what each has answered on its present connection. */
final class Round {
  final Order order;

  /** Its nodes' names, from the one on which it waits. */
  final Map<Peer, String> nodes = new LinkedHashMap<>();

  /** Holds the question until its answer comes. */
  final Map<Peer, Note> answers = new LinkedHashMap<>();

  boolean hasDialled;

  Round(Entry entry, Function<String, Peer> peers) {
    order = entry.order();
    List<String> names = new ArrayList<>(order.nodes());
    Collections.rotate(names, -Math.max(0, names.indexOf(entry.keeper())));
    names.forEach(name -> nodes.putIfAbsent(peers.apply(name), name));
  }

  /** Returns the first of its nodes that would take it now. */
  @Nullable Peer grantor() {
    for (Peer peer : nodes.keySet()) {
      if (answers.get(peer) instanceof Note.Grant) {
        return peer;
      }
    }
    return null;
  }

  /** Says why none of its nodes could ever hold it, or nothing if one might. */
  String hopeless() {
    List<String> reasons = new ArrayList<>();
    for (Map.Entry<Peer, String> node : nodes.entrySet()) {
      if (!(answers.get(node.getKey()) instanceof Note.Unfit unfit)) {
        return "";
      }
      reasons.add(node.getValue() + " " + unfit.why());
    }
    return order.needs().refusal(reasons);
  }
}
