package dev.cohort.bench;

import static dev.cohort.mpi.Datatype.DOUBLE;
import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.DELETE_ON_CLOSE;
import static dev.cohort.mpi.MpiFile.Mode.READ_WRITE;

import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Distribution;
import dev.cohort.mpi.MpiFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a block-cyclic matrix collectively, without syncing it, to a file in {@code $MPIBENCH_DIR}
 * or the working folder.
 */
final class FileWrite {
  private static final int ROWS = 4096;
  private static final int COLUMNS = 2048;
  private static final int BLOCK = 64;
  private static final long BYTES = (long) ROWS * COLUMNS * Double.BYTES;

  private final Comm world;
  private final Payload payload;
  private final int[] grid = new int[2];
  private Datatype<double[]> tiles = DOUBLE;
  private @Nullable MpiFile file;

  FileWrite(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
  }

  Case asCase() {
    return new Case(
        "filewrite", this::write, this::isRight, Metric.CALL_BYTES, 1, List.of(BYTES), this::open);
  }

  private MpiFile file() {
    return Objects.requireNonNull(file);
  }

  private Runnable open() {
    if (payload.count != ROWS * COLUMNS) {
      throw world.abort(1, "bench: the size of filewrite must be " + BYTES);
    }
    // The larger factor splits the columns, so ranks interleave in every row.
    int[] dims = CartComm.dims(world.size(), new int[2]);
    grid[0] = dims[1];
    grid[1] = dims[0];
    var cyclic = List.of(Distribution.cyclic(BLOCK), Distribution.cyclic(BLOCK));
    tiles = DOUBLE.darray(world.rank(), new long[] {ROWS, COLUMNS}, cyclic, grid, Datatype.Order.C);
    long id = world.broadcast(ProcessHandle.current().pid(), 0);
    Path path =
        Path.of(System.getenv().getOrDefault("MPIBENCH_DIR", "."), "mpibench-" + id + ".tmp");
    file = MpiFile.open(world, path, CREATE, READ_WRITE, DELETE_ON_CLOSE);
    file.setView(0, DOUBLE, tiles);
    return file::close;
  }

  private void write() {
    file().at(0).writeAll(payload.produce(0, 1).slice(0, tiles.size() / Double.BYTES));
  }

  /** Reads the file back as a flat array, in which each rank checks its own elements. */
  private boolean isRight() {
    file().sync();
    file().setView(0, DOUBLE, DOUBLE);
    file().read(payload.room(0, 1));
    file().setView(0, DOUBLE, tiles);
    boolean right = true;
    long next = 0;
    for (int row = 0; row < ROWS; row++) {
      for (int column = 0; column < COLUMNS; column += BLOCK) {
        if (row / BLOCK % grid[0] * grid[1] + column / BLOCK % grid[1] == world.rank()) {
          right &= payload.holds(row * COLUMNS + column, BLOCK, world.rank(), next);
          next += BLOCK;
        }
      }
    }
    return right;
  }
}
