package dev.cohort.omp.source;

/** A compile error at a position in the file that is being translated. */
public final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int position;

  /** Takes a message with {@link String#formatted}'s arguments. */
  @SuppressWarnings("AnnotateFormatMethod")
  public Mistake(int position, String message, Object... arguments) {
    super(message.formatted(arguments), null, false, false);
    this.position = position;
  }

  /** Returns its offset in the file. */
  public int position() {
    return position;
  }
}
