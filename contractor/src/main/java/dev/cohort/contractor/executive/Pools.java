package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Message;
import dev.cohort.contractor.Pool;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.contractor.wire.Unreachable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Serves the pools that are here, and passes requests for others on. A job's is where it waits. */
final class Pools {
  private final Hub hub;

  Pools(Hub hub) {
    this.hub = hub;
  }

  CompletableFuture<Request.Delivery> post(Request.Post post) throws InterruptedException {
    Peer holder = holderOf(post);
    if (holder != null) {
      return hub.links.call(
          holder,
          new Request.Post(
              post.pool(),
              "",
              post.ssh(),
              post.queue(),
              post.caller(),
              post.number(),
              post.message(),
              post.waitMillis()));
    }
    CompletableFuture<Boolean> change = hub.nextChange(post.pool());
    Message taken = hub.ask(_ -> postHere(post));
    if (post.message() != null) {
      hub.announce(post.pool());
    } else if (taken == null) {
      Threads.awaitAtMost(change, post.waitMillis());
    }
    return CompletableFuture.completedFuture(new Request.Delivery(taken));
  }

  private @Nullable Message postHere(Request.Post post) {
    if (!post.pool().equals(Pool.WELL_KNOWN) && hub.latest(post.pool()).job().hasEnded()) {
      hub.announce(post.pool());
      throw new ContractorException("the pool " + post.pool() + " has gone with its job");
    }
    return hub.store.pools().post(post);
  }

  private @Nullable Peer holderOf(Request.Post post) {
    Entry entry = hub.find(post.pool(), Role.KEEPER, Role.SLURM, Role.RUNNER, Role.SENDER);
    if (entry == null) {
      if (!post.node().isEmpty() && !hub.isHere(post.node())) {
        return new Peer(post.node(), post.ssh());
      }
      if (!post.pool().equals(Pool.WELL_KNOWN)) {
        throw new ContractorException("there is no pool " + post.pool() + " on " + hub.name());
      }
      return null;
    }
    if (entry.job().hasEnded() || entry.role() == Role.KEEPER || entry.role() == Role.SLURM) {
      return null;
    }
    if (entry.role() == Role.RUNNER) {
      return new Peer(entry.keeper(), entry.order().ssh());
    }
    if (!entry.hasArrived()) {
      throw new Unreachable("job " + entry.id() + " has yet to reach one of its nodes");
    }
    return hub.ask(node -> node.takerOf(entry));
  }
}
