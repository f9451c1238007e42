package dev.cohort.contractor.queue;

import dev.cohort.contractor.Shape;
import java.util.List;

/**
 * What a job asks of a node.
 *
 * @param installed the contractor that must be installed there, or nothing
 */
public record Needs(int processors, Shape shape, String installed) {
  /** Says that the job is too much for its nodes, each for its reason. */
  public String refusal(List<String> reasons) {
    return "no node can hold the job, which needs %d processor%s: %s"
        .formatted(processors, processors == 1 ? "" : "s", String.join("; ", reasons));
  }
}
