package dev.cohort.launcher.host;

import dev.cohort.launcher.Binding;
import dev.cohort.launcher.program.Task;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a host needs to know of a job.
 *
 * @param job the job's name
 * @param title its programs, as the user named them
 * @param size the number of its ranks on all hosts
 * @param tasks the programs that have ranks on this host
 * @param binding the processors of each rank
 * @param hasInput whether rank 0 reads the launcher's standard input
 * @param tagOutput whether each line of output begins with its rank
 * @param parent what the ranks of a spawned job are told of their parent
 */
public record HostPlan(
    String job,
    String title,
    int size,
    List<Task> tasks,
    Binding binding,
    boolean hasInput,
    boolean tagOutput,
    @Nullable String parent)
    implements Serializable {
  /** Returns the number of ranks on this host. */
  public int ranks() {
    int ranks = 0;
    for (Task task : tasks) {
      ranks += task.ranks().size();
    }
    return ranks;
  }

  /** Tells whether a rank on this host reads the launcher's standard input. */
  public boolean readsInput() {
    return hasInput && tasks.getFirst().ranks().contains(0);
  }

  /** Returns this plan with other tasks. */
  public HostPlan withTasks(List<Task> others) {
    return new HostPlan(job, title, size, others, binding, hasInput, tagOutput, parent);
  }
}
