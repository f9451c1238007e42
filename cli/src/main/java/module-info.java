import org.jspecify.annotations.NullMarked;

/** The {@code cohort} command. */
@NullMarked
module dev.cohort.cli {
  requires static org.jspecify;
  requires dev.cohort.contractor;
  requires dev.cohort.launcher;
  requires dev.cohort.omp;
  requires info.picocli;

  opens dev.cohort.cli to
      info.picocli;
}
