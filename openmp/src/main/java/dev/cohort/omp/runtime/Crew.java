package dev.cohort.omp.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The teams that one member starts, and their workers. A thread number always gets the same thread,
 * so threadprivate values last. The threads end once the crew is garbage.
 */
final class Crew {
  private final Member owner;
  private final List<Executor> workers = new ArrayList<>();
  private @Nullable Team alone;
  private @Nullable Team several;

  Crew(Member owner) {
    this.owner = owner;
  }

  Team team(int threads, Nodes nodes) {
    if (threads == 1 && nodes == Nodes.ALONE) {
      if (alone == null || alone.ended) {
        alone = new Team(owner, 1, nodes, owner.settings());
      }
      return alone;
    }
    Team last = several;
    if (last != null && !last.ended && last.members.length == threads && last.nodes == nodes) {
      return last;
    }
    if (last != null) {
      last.end();
    }
    Team team = new Team(owner, threads, nodes, owner.settings());
    for (int i = 1; i < threads; i++) {
      start(team, i);
    }
    several = team;
    return team;
  }

  private void start(Team team, int index) {
    if (workers.size() < index) {
      workers.add(
          Executors.newSingleThreadExecutor(
              Thread.ofPlatform().daemon().name("omp-" + index).factory()));
    }
    try {
      workers.get(index - 1).execute(() -> team.serve(team.members[index]));
    } catch (OutOfMemoryError noThread) {
      team.end();
      throw noThread;
    }
  }
}
