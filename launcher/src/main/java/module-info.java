import org.jspecify.annotations.NullMarked;

/** Starts and watches jobs. Start at {@link dev.cohort.launcher.Launcher}. */
@NullMarked
module dev.cohort.launcher {
  requires static transitive org.jspecify;
  requires dev.cohort.mpi;
  requires jdk.compiler;
  requires jdk.management;

  exports dev.cohort.launcher;

  provides dev.cohort.mpi.control.Spawner with
      dev.cohort.launcher.job.ProcessSpawner;
}
