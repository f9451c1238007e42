package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Placement;
import dev.cohort.mpi.plan.Plan;
import dev.cohort.mpi.plan.Planner;
import org.jspecify.annotations.Nullable;

/** A call's plan, in the form that a {@link Schedule} runs on one communicator. */
public final class Script {
  /** The system property that names an algorithm to use wherever it applies. */
  public static final String ALGORITHM_PROPERTY = "cohort.algorithm";

  final Instruction[] instructions;
  final Context context;
  final Agenda agenda;
  final long scratchBytes;
  final @Nullable Reducer reducer;

  /** What every message of the call carries. */
  final int signature;

  /** Whether a {@link Sprint} can take all the steps. */
  final boolean ofWords;

  /** Plans a call whose blocks have a {@code TypeMap.signature}. */
  public Script(
      Context context,
      Agenda agenda,
      Call call,
      Placement placement,
      @Nullable Reducer reducer,
      Purpose purpose,
      int type) {
    Plan plan = Planner.plan(call, placement, System.getProperty(ALGORITHM_PROPERTY));
    scratchBytes = plan.scratchBytes();
    instructions = new Instruction[plan.steps().size()];
    boolean due = true;
    boolean words =
        scratchBytes <= Sprint.SCRATCH_BYTES && (reducer == null || reducer.takesWords());
    for (int i = instructions.length - 1; i >= 0; i--) {
      var instruction = new Instruction(plan.steps().get(i), context);
      due = instruction.kind == Instruction.AWAIT || (due && instruction.kind != Instruction.SEND);
      instruction.due = due;
      instructions[i] = instruction;
      words &= instruction.bytes <= Long.BYTES;
    }
    ofWords = words;
    this.reducer = reducer;
    this.agenda = agenda;
    this.context = context;
    signature = CallStamp.of(call, reducer, purpose, type);
  }
}
