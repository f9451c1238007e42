package dev.cohort.mpi.plan;

import java.util.List;

/**
 * One rank's steps in a collective call, and the working space that they need.
 *
 * @param sharesScratch whether one working space would do for all ranks. Each message then goes
 *     from a place in it to the same place, and need only say that the data is there.
 */
public record Plan(List<Step> steps, long scratchBytes, boolean sharesScratch) {
  Plan(List<Step> steps, long scratchBytes) {
    this(steps, scratchBytes, false);
  }

  /** Returns where a send's data was at first. A call in place sets a block aside to send it. */
  public Place originOfSend(int index) {
    var send = (Step.Send) steps.get(index);
    return index > 0
            && steps.get(index - 1) instanceof Step.Copy copy
            && PlanBuilder.same(copy.into(), send.from())
            && copy.bytes() == send.bytes()
        ? copy.from()
        : send.from();
  }
}
