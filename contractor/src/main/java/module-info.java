import org.jspecify.annotations.NullMarked;

/** Queues jobs on the cores of several machines. Start at {@link dev.cohort.contractor.Client}. */
@NullMarked
@SuppressWarnings("requires-automatic") // tomlj names its module only in its manifest.
module dev.cohort.contractor {
  requires static transitive org.jspecify;
  requires transitive dev.cohort.mpi;
  requires dev.cohort.launcher;
  requires java.sql;
  requires org.tomlj;
  requires org.xerial.sqlitejdbc;

  exports dev.cohort.contractor;
}
