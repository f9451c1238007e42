import org.jspecify.annotations.NullMarked;

/** Open MPI's Java API, over Cohort. */
@NullMarked
module dev.cohort.openmpi {
  requires transitive dev.cohort.mpi;
  requires dev.cohort.compat;

  exports mpi;
}
