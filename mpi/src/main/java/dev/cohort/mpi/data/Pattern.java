package dev.cohort.mpi.data;

/** The sequence of primitives that a type's packed bytes repeat. */
public final class Pattern {
  /** Sees primitives in packed order. */
  public interface Visitor {
    /** Sees consecutive primitives of one {@link TypeMap#element} code. */
    void see(int element, long count);
  }

  private Pattern() {}

  /** Returns the packed size of the sequence. */
  public static long bytes(TypeMap type) {
    return type.signature.patternBytes;
  }

  /** Shows a visitor some repeats of the sequence. */
  public static void walk(TypeMap type, long repeats, Visitor visitor) {
    walk(type.signature, repeats, visitor);
  }

  private static void walk(Signature signature, long repeats, Visitor visitor) {
    if (signature.primitive != null) {
      visitor.see(signature.primitive.code(), repeats);
      return;
    }
    for (long i = 0; i < repeats; i++) {
      for (Signature part : signature.parts) walk(part, part.repeats, visitor);
    }
  }
}
