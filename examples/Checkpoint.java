import static dev.cohort.mpi.DataRepresentation.EXTERNAL32;
import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.READ_ONLY;
import static dev.cohort.mpi.MpiFile.Mode.WRITE_ONLY;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.Op;
import java.nio.file.Path;

/**
 * Saves a matrix that is spread over some ranks, and loads it onto any other number. The file has
 * the matrix's two sizes and then its rows, in external32, whichever ranks wrote it.
 *
 * <pre>
 * cohort run -n 4 examples/Checkpoint.java save matrix.bin
 * cohort run -n 3 examples/Checkpoint.java load matrix.bin
 * </pre>
 */
final class Checkpoint {
  private static final long HEADER_BYTES = 2 * Long.BYTES;

  /** A rank's rectangle of the matrix. */
  private static final class Tile {
    final long[] sizes;
    final long[] corner = new long[2];
    final long[] shape = new long[2];
    final double[] cells;

    Tile(Comm world, long[] sizes) {
      this.sizes = sizes;
      int[] grid = CartComm.dims(world.size(), new int[2]);
      int[] place = {world.rank() / grid[1], world.rank() % grid[1]};
      for (int d = 0; d < 2; d++) {
        corner[d] = sizes[d] * place[d] / grid[d];
        shape[d] = sizes[d] * (place[d] + 1) / grid[d] - corner[d];
      }
      cells = new double[Math.toIntExact(shape[0] * shape[1])];
    }

    /** Stands for the result of a simulation. */
    double valueOf(int cell) {
      long row = corner[0] + cell / shape[1];
      long column = corner[1] + cell % shape[1];
      return (double) (row * sizes[1] + column);
    }

    /** Lets this rank see only its own cells of a file. */
    void show(MpiFile file) {
      var mine = Datatype.DOUBLE.subarray(sizes, shape, corner, Datatype.Order.C);
      file.setView(HEADER_BYTES, Datatype.DOUBLE, mine, EXTERNAL32);
    }
  }

  private Checkpoint() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          switch (args.length == 2 ? args[0] : "") {
            case "save" ->
                MpiFile.open(world, Path.of(args[1]), CREATE, WRITE_ONLY)
                    .use(file -> save(world, file));
            case "load" ->
                MpiFile.open(world, Path.of(args[1]), READ_ONLY).use(file -> load(world, file));
            default -> throw world.abort(2, "give save or load, and a file");
          }
        });
  }

  private static void save(Comm world, MpiFile file) {
    var tile = new Tile(world, new long[] {500, 301});
    for (int i = 0; i < tile.cells.length; i++) {
      tile.cells[i] = tile.valueOf(i);
    }
    file.setSize(0); // An older checkpoint may be longer.
    file.setView(0, Datatype.LONG, Datatype.LONG, EXTERNAL32);
    if (world.rank() == 0) {
      file.write(Buf.of(tile.sizes));
    }
    tile.show(file);
    file.writeAll(Buf.of(tile.cells));
    report(world, "saved", tile);
  }

  private static void load(Comm world, MpiFile file) {
    long[] sizes = new long[2];
    file.setView(0, Datatype.LONG, Datatype.LONG, EXTERNAL32);
    file.readAll(Buf.of(sizes));
    if (file.size() != HEADER_BYTES + sizes[0] * sizes[1] * Double.BYTES) {
      throw world.abort(1, file.path() + " is not a whole checkpoint");
    }
    var tile = new Tile(world, sizes);
    tile.show(file);
    file.readAll(Buf.of(tile.cells));
    report(world, "loaded", tile);
  }

  private static void report(Comm world, String done, Tile tile) {
    long right = 0;
    for (int i = 0; i < tile.cells.length; i++) {
      right += tile.cells[i] == tile.valueOf(i) ? 1 : 0;
    }
    right = world.reduce(right, Op.SUM, 0);
    if (world.rank() == 0) {
      IO.println(
          "%d ranks %s %d x %d cells, of which %d are right"
              .formatted(world.size(), done, tile.sizes[0], tile.sizes[1], right));
    }
  }
}
