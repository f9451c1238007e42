package dev.cohort.omp.translate;

/** Compile errors, each with its file and line, as javac prints them. */
public final class TranslationException extends Exception {
  private static final long serialVersionUID = 1;

  TranslationException(String errors) {
    super(errors);
  }
}
