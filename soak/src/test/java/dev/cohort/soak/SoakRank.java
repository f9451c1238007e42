package dev.cohort.soak;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.control.Assignment;
import dev.cohort.soak.program.RandomProgram;

/** A rank that is a process. It prints each step, by which the faults from outside are timed. */
final class SoakRank {
  static final String DONE = "done";

  private SoakRank() {}

  static String line(int rank, int step) {
    return "rank " + rank + " begins step " + step + ".";
  }

  static void main(String[] arguments) {
    Scenario scenario = Scenario.of(Long.parseLong(arguments[0]));
    int rank = Assignment.ofThisProcess().rank();
    var saboteur = new Saboteur(scenario);
    if (rank == scenario.victim()) {
      Thread main = Thread.currentThread();
      Thread.ofPlatform().daemon().start(() -> saboteur.strike(main::interrupt));
    }
    Mpi.run(
        world ->
            RandomProgram.run(
                world,
                scenario.seed(),
                step -> {
                  saboteur.beginning(rank, step);
                  IO.println(line(rank, step));
                }));
    IO.println(DONE);
  }
}
