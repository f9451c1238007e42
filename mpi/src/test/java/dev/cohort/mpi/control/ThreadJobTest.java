package dev.cohort.mpi.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ThreadJobTest {
  private final List<Control> ranks = Controls.forThreads(2);
  private final Control first = ranks.get(0);
  private final Control second = ranks.get(1);

  @Test
  void aBarrierShowsWhatWasPublishedAndKeepsAnInterrupt() {
    Thread.startVirtualThread(
        () -> {
          second.put("key", "value");
          second.barrier();
        });
    Thread.currentThread().interrupt();
    first.barrier();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(first.get("key")).isEqualTo("value");
    assertThatThrownBy(() -> first.get("other")).hasMessageContaining("other");
  }

  @Test
  void anAbortBreaksBarriersAndRunsEachActionOnce() {
    List<String> actions = new ArrayList<>();
    first.onFailure(() -> actions.add("early"));
    FutureTask<Void> waiting = new FutureTask<>(first::barrier, null);
    Thread.startVirtualThread(waiting);
    second.abort(1, new IllegalStateException());
    first.abort(1, new IllegalStateException());
    first.onFailure(() -> actions.add("late"));
    assertThat(actions).containsExactly("early", "late");
    assertThatThrownBy(waiting::get)
        .cause()
        .isInstanceOf(MpiException.class)
        .hasMessage("rank 1 ended the job");
  }

  @Test
  void theFolderGoesWithTheLastRank() throws IOException {
    Path file = Files.createFile(first.folder().resolve("memory"));
    assertThat(second.folder()).isEqualTo(file.getParent());
    first.abort(1, new IllegalStateException());
    first.finish();
    assertThat(file).exists();
    second.finish();
    assertThat(file.getParent()).doesNotExist();
  }

  @Test
  void jobsHaveNamesOfTheirOwn() {
    assertThat(first.job()).isEqualTo(second.job()).isNotEqualTo(Controls.forProcess().job());
  }
}
