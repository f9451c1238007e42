package dev.cohort.contractor.executive;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.NodeStatus;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks machines what they have and do. */
final class Census {
  private static final long ANSWER_SECONDS = 10;
  private static final Duration RECENT = Duration.ofDays(7);

  private final Hub hub;

  Census(Hub hub) {
    this.hub = hub;
  }

  List<NodeStatus> take(Request.Survey survey) {
    Map<String, String> ways = new LinkedHashMap<>();
    survey.nodes().forEach(name -> ways.put(name, survey.ssh()));
    if (ways.isEmpty()) {
      ways.put(hub.name(), "");
      for (Entry entry : hub.ask(_ -> hub.store.since(hub.now().minus(RECENT)))) {
        for (String name : entry.order().nodes()) {
          if (entry.role() != Role.SLURM && !hub.isHere(name)) {
            ways.put(name, entry.order().ssh());
          }
        }
      }
    }
    List<CompletableFuture<NodeStatus>> answers = new ArrayList<>();
    ways.forEach((name, ssh) -> answers.add(statusOf(name, ssh)));
    // A machine may go by several names, such as bob and me@bob, and answers with its own.
    Map<String, NodeStatus> nodes = new LinkedHashMap<>();
    answers.stream()
        .map(CompletableFuture::join)
        .forEach(node -> nodes.merge(node.name(), node, (a, b) -> a.isUp() ? a : b));
    return List.copyOf(nodes.values());
  }

  private CompletableFuture<NodeStatus> statusOf(String name, String ssh) {
    if (hub.isHere(name)) {
      return CompletableFuture.completedFuture(hub.ask(Node::status));
    }
    return hub.links
        .call(new Peer(name, ssh), new Request.Status())
        .exceptionally(e -> down(name, String.valueOf(requireNonNull(e.getCause()).getMessage())))
        .completeOnTimeout(
            down(name, "no answer in " + ANSWER_SECONDS + " s"), ANSWER_SECONDS, TimeUnit.SECONDS);
  }

  private static NodeStatus down(String name, String problem) {
    return new NodeStatus(name, problem, 0, 0, false, 0, 0);
  }
}
