import org.jspecify.annotations.NullMarked;

/** What the two facades share. */
@NullMarked
@SuppressWarnings("module") // The facades are compiled after this module.
module dev.cohort.compat {
  requires transitive dev.cohort.mpi;

  exports dev.cohort.compat to
      dev.cohort.mpj,
      dev.cohort.openmpi;
}
