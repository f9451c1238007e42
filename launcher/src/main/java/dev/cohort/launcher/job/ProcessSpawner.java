package dev.cohort.launcher.job;

import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import dev.cohort.launcher.program.OwnCommand;
import dev.cohort.mpi.control.SpawnedJob;
import dev.cohort.mpi.control.SpawnedProgram;
import dev.cohort.mpi.control.Spawner;
import java.util.List;

/** Serves spawning and {@code -Dcohort.ranks=N}. The library finds it as a service. */
public final class ProcessSpawner implements Spawner {
  /** Is called by the service loader. */
  public ProcessSpawner() {}

  @Override
  public int relaunch(int ranks) throws InterruptedException {
    System.out.flush();
    return Launcher.runInForeground(new JobRequest(ranks, OwnCommand.get(), false));
  }

  @Override
  public SpawnedJob spawn(List<SpawnedProgram> programs, String parent) {
    return ChildJob.start(List.copyOf(programs), parent);
  }
}
