import org.jspecify.annotations.NullMarked;

/** Starts and watches jobs. Start at {@link dev.cohort.launcher.Launcher}. */
@NullMarked
@SuppressWarnings("module") // Those that it names are compiled after this module.
module dev.cohort.launcher {
  requires static transitive org.jspecify;
  requires dev.cohort.mpi;
  requires transitive java.compiler;
  requires jdk.compiler;
  requires jdk.management;

  exports dev.cohort.launcher;
  exports dev.cohort.launcher.host to
      dev.cohort.contractor;
  exports dev.cohort.launcher.program to
      dev.cohort.cli,
      dev.cohort.contractor;
  exports dev.cohort.launcher.remote to
      dev.cohort.contractor;
  exports dev.cohort.launcher.trace to
      dev.cohort.cli;

  provides dev.cohort.mpi.control.Spawner with
      dev.cohort.launcher.job.ProcessSpawner;
}
