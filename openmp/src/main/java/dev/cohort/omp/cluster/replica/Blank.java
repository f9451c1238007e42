package dev.cohort.omp.cluster.replica;

/**
 * What the constructor takes that the loader adds to a program's classes, and that runs none of the
 * program's code.
 *
 * @param name an enum constant's name
 * @param ordinal an enum constant's ordinal
 * @param hash the identity hash code of the object that this one stands for
 */
public record Blank(String name, int ordinal, int hash) {
  /** The added static method that calls the constructor. */
  public static final String FACTORY = "omp$blank";

  /** The added field that keeps the hash code. */
  public static final String HASH = "omp$hash";

  /** How the names begin of the added static methods, each of which makes one lambda. */
  public static final String LAMBDA = "omp$lambda$";
}
