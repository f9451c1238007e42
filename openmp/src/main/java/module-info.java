import org.jspecify.annotations.NullMarked;

/** OpenMP for Java. Only the translator needs the compiler. */
@NullMarked
module dev.cohort.omp {
  requires static transitive org.jspecify;
  requires static transitive java.compiler;
  requires static jdk.compiler;
  requires dev.cohort.mpi;

  exports dev.cohort.omp;
  exports dev.cohort.omp.races;
  exports dev.cohort.omp.runtime;
  exports dev.cohort.omp.translate;
}
