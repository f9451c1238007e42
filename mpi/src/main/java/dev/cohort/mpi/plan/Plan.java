package dev.cohort.mpi.plan;

import java.util.Collections;
import java.util.List;

/**
 * One rank's steps in a collective call, and the working space that they need.
 *
 * @param cuts for each step, a number from 0 to 3 for the way in which the call's length has the
 *     data cut, which its message carries. If ranks disagree about that length, a piece from one
 *     could otherwise pass for another's whole.
 * @param sharesScratch whether one working space would do for all ranks. Each message then goes
 *     from a place in it to the same place, and need only say that the data is there.
 */
public record Plan(List<Step> steps, List<Integer> cuts, long scratchBytes, boolean sharesScratch) {
  /** The cut of a plan that shares its working space. */
  public static final int BOARD_CUT = 3;

  Plan(List<Step> steps, long scratchBytes) {
    this(steps, Collections.nCopies(steps.size(), 0), scratchBytes, false);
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
