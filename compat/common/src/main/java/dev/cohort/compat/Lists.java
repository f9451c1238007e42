package dev.cohort.compat;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Group;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts lists of counts, displacements and ranks. Like C's, they may be longer than needed. */
public final class Lists {
  private Lists() {}

  /** Returns the first values of a list. */
  public static long[] first(int length, int @Nullable [] values) {
    if (values == null || values.length < length) {
      String given = values == null ? "null" : "only " + Arrays.toString(values);
      throw new MpiException(
          ErrorClass.ARG, length + " counts or displacements are needed, and there is " + given);
    }
    return Arrays.stream(values, 0, length).asLongStream().toArray();
  }

  /** Returns the edges that a graph's index counts. */
  public static int[] edges(int[] index, int[] edges) {
    return atMost(index.length == 0 ? 0 : index[index.length - 1], edges);
  }

  /** Returns a list without any values beyond a length. */
  public static int[] atMost(int length, int[] values) {
    return Arrays.copyOf(values, Math.clamp(length, 0, values.length));
  }

  /** Returns triples of first rank, last rank and stride as ranges. */
  public static Group.Range[] ranges(int[][] triples) {
    return Arrays.stream(triples)
        .map(triple -> new Group.Range(triple[0], triple[1], triple[2]))
        .toArray(Group.Range[]::new);
  }
}
