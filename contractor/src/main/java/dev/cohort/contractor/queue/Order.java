package dev.cohort.contractor.queue;

import dev.cohort.contractor.program.Work;
import java.util.Comparator;
import java.util.List;

/**
 * All that was settled when a job was submitted.
 *
 * @param place its place in every queue: the microsecond of its submission
 * @param nodes the machines that may run it
 * @param ssh the command that reaches them
 */
public record Order(String id, long place, Needs needs, List<String> nodes, String ssh, Work work) {
  /** The order in which jobs are served. */
  public static final Comparator<Order> BY_PLACE =
      Comparator.comparingLong(Order::place).thenComparing(Order::id);
}
