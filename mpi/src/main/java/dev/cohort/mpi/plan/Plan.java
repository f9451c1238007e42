package dev.cohort.mpi.plan;

import java.util.List;

/** One rank's steps in a collective call, and the working space that they need. */
public record Plan(List<Step> steps, long scratchBytes) {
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
