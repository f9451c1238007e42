import org.jspecify.annotations.NullMarked;

/** MPJ Express 0.44's API, over Cohort. */
@NullMarked
module dev.cohort.mpj {
  requires transitive dev.cohort.mpi;
  requires dev.cohort.compat;

  exports mpi;
  exports mpjbuf;
  exports mpjdev;
}
