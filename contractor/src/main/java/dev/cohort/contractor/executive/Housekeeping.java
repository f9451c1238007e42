package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.remote.Folders;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Keeps what an executive holds small: by itself where nothing is lost, and else when told to. */
final class Housekeeping {
  private static final Duration TIDYING = Duration.ofDays(1);
  private static final long USUAL_HEAP_BYTES = 128 << 20;
  private static final long HEAP_LOOK_MILLIS = 5000;

  private final Hub hub;

  Housekeeping(Hub hub) {
    this.hub = hub;
  }

  void start() {
    Threads.start(this::tidy);
    Threads.start(Housekeeping::giveMemoryBack);
  }

  /**
   * Removes those of some jobs that have ended, here and then on the nodes that they were handed
   * to. A job may have come back, so only that order ends.
   */
  boolean forget(List<String> ids) throws IOException {
    List<Entry> ended = new ArrayList<>();
    for (String id : ids) {
      List<Entry> entries =
          Stream.of(Role.values()).flatMap(role -> Stream.ofNullable(hub.find(id, role))).toList();
      if (!entries.isEmpty() && entries.stream().allMatch(entry -> entry.job().hasEnded())) {
        Folders.remove(hub.home.job(id));
        ended.addAll(entries);
      }
    }
    Map<Peer, List<String>> handed = new LinkedHashMap<>();
    hub.step(
        node -> {
          for (Entry entry : ended) {
            hub.store.forget(entry);
            Peer taker = node.takerOf(entry);
            if (taker != null) {
              handed.computeIfAbsent(taker, _ -> new ArrayList<>()).add(entry.id());
            }
          }
          hub.store.shrink();
        });
    tell(handed);
    return true;
  }

  private void tell(Map<Peer, List<String>> handed) {
    List<String> problems = new ArrayList<>();
    handed.forEach(
        (peer, ids) -> {
          try {
            var _ = hub.links.call(peer, new Request.Forget(ids)).join();
          } catch (CompletionException e) {
            problems.add(String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
          }
        });
    if (!problems.isEmpty()) {
      throw new ContractorException(
          "forgotten on " + hub.name() + ", but not everywhere: " + String.join("; ", problems));
    }
  }

  private void tidy() {
    while (true) {
      hub.step(
          _ -> {
            hub.store.pools().forgetCallersBefore(hub.now().minus(TIDYING));
            hub.store.shrink();
          });
      hub.home
          .depot()
          .tidy(
              hub.ask(Node::unfinished).stream()
                  .flatMap(entry -> entry.order().work().items().stream())
                  .toList());
      Threads.pause(TIDYING.toMillis());
    }
  }

  /** A few large messages would else leave a gigabyte of garbage, for as long as jobs run. */
  private static void giveMemoryBack() {
    while (true) {
      Threads.pause(HEAP_LOOK_MILLIS);
      if (Runtime.getRuntime().totalMemory() > USUAL_HEAP_BYTES) {
        System.gc();
      }
    }
  }
}
