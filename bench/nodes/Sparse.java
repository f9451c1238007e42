import java.util.SplittableRandom;

/** Some rows of a symmetric, positive definite matrix, whose diagonals lie all over it. */
record Sparse(int[] starts, int[] columns, double[] values) {
  private static final int DIAGONALS = 13;

  /** Returns the rows from one up to another, of a matrix of n by n. */
  static Sparse rows(int n, int first, int end) {
    int[] offsets = new SplittableRandom(1).ints(DIAGONALS, 1, n / 2).sorted().toArray();
    int[] starts = new int[end - first + 1];
    int[] columns = new int[(end - first) * (2 * DIAGONALS + 1)];
    double[] values = new double[columns.length];
    int at = 0;
    for (int row = first; row < end; row++) {
      columns[at] = row;
      values[at++] = 2 * DIAGONALS + (1 + row % 100) * 1e-4;
      for (int offset : offsets) {
        columns[at] = (row + offset) % n;
        values[at++] = -1;
        columns[at] = (row - offset + n) % n;
        values[at++] = -1;
      }
      starts[row - first + 1] = at;
    }
    return new Sparse(starts, columns, values);
  }
}
