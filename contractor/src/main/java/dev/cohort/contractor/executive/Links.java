package dev.cohort.contractor.executive;

import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The connections that this executive has made, or is trying to make, to those of other nodes. */
final class Links {
  private static final long CATCH_UP_MILLIS = 6000;

  private final Hub hub;
  private final Map<Peer, Link> links = new HashMap<>();
  private volatile Map<String, String> sshEnvironment = Map.of();

  Links(Hub hub) {
    this.hub = hub;
  }

  /** The agent of the login in which the executive was started may have gone. */
  void useAgent(String socket) {
    sshEnvironment = Map.of("SSH_AUTH_SOCK", socket);
  }

  Map<String, String> sshEnvironment() {
    return sshEnvironment;
  }

  /** Returns the link to a node, which tries to connect soon if it is down. */
  Link want(Peer peer) {
    return hub.ask(
        _ -> {
          Link link = links.get(peer);
          if (link == null) {
            link = new Link(peer, hub);
            links.put(peer, link);
            Threads.start(link::run);
          }
          link.want();
          return link;
        });
  }

  /** Is called by a link that is down, and forgets it if nobody has a use for it. */
  boolean keeps(Peer peer, Link link) {
    return hub.ask(
        node -> {
          boolean kept = link.isWanted() || node.stillWants(peer);
          if (!kept) {
            links.remove(peer);
          }
          return kept;
        });
  }

  /** Makes a request of a node. The future fails with {@link Unreachable} if it is down. */
  <R> CompletableFuture<R> call(Peer peer, Request<R> request) {
    return want(peer).call(request);
  }

  /** Waits a while for the news that nodes have, which after a restart has yet to come. */
  void catchUp() throws InterruptedException {
    var answers =
        hub.ask(_ -> List.copyOf(links.values())).stream()
            .map(Link::catchUp)
            .toArray(CompletableFuture<?>[]::new);
    Threads.awaitAtMost(CompletableFuture.allOf(answers), CATCH_UP_MILLIS);
  }
}
