import org.jspecify.annotations.NullMarked;

/** MPI for Java. Start at {@link dev.cohort.mpi.Mpi}. */
@NullMarked
@SuppressWarnings("module") // The launcher is compiled after this module.
module dev.cohort.mpi {
  requires jdk.jfr;
  requires jdk.management;
  requires jdk.net;
  requires static transitive org.jspecify;

  exports dev.cohort.mpi;
  exports dev.cohort.mpi.diagnosis to
      dev.cohort.launcher;
  exports dev.cohort.mpi.trace to
      dev.cohort.launcher;
  exports dev.cohort.mpi.control to
      dev.cohort.contractor,
      dev.cohort.launcher,
      java.instrument;

  uses dev.cohort.mpi.control.Spawner;
}
