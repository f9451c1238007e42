import static jdk.incubator.vector.FloatVector.fromArray;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The Himeno benchmark: a 19-point Jacobi sweep in single precision, on slabs along the first axis.
 * It prints the residual after 3 sweeps, and then the speed, at 34 operations for each point.
 *
 * <pre>cohort run -n 2 examples/Himeno.java [XS|S|M|L] [seconds]</pre>
 *
 * <p>The kernel uses the Vector API, because the JIT does not vectorise so large a loop itself.
 */
final class Himeno {
  private static final List<String> SIZES = List.of("XS", "S", "M", "L");
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private final Comm world;
  private final int planes;
  private final int ny;
  private final int nz;
  private final int area;

  private final float[] a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, boundary, source;
  private float[] p;
  private float[] next;
  private int fields;

  private Himeno(Comm world, int nx) {
    this.world = world;
    int offset = (nx - 2) * world.rank() / world.size();
    planes = (nx - 2) * (world.rank() + 1) / world.size() - offset;
    ny = nx;
    nz = 2 * nx;
    area = ny * nz;
    a0 = field(1);
    a1 = field(1);
    a2 = field(1);
    a3 = field(1f / 6);
    b0 = field(0);
    b1 = field(0);
    b2 = field(0);
    c0 = field(1);
    c1 = field(1);
    c2 = field(1);
    boundary = field(1);
    source = field(0);
    p = field(0);
    next = field(0);
    // The ends of each row never change. Saying so here lets the kernel run across them.
    for (int row = 0; row < (planes + 2) * ny; row++) {
      boundary[row * nz] = 0;
      boundary[row * nz + nz - 1] = 0;
    }
    for (int plane = 0; plane < planes + 2; plane++) {
      float i = (float) (offset + plane);
      float value = i * i / (float) ((nx - 1) * (nx - 1));
      Arrays.fill(p, plane * area, (plane + 1) * area, value);
      Arrays.fill(next, plane * area, (plane + 1) * area, value);
    }
  }

  /** Each is a little longer than the last, so that they do not compete for the same cache sets. */
  private float[] field(float value) {
    float[] field = new float[(planes + 2) * area + 80 * ++fields];
    Arrays.fill(field, value);
    return field;
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          String size = args.length > 0 ? args[0] : "S";
          double seconds = args.length > 1 ? Double.parseDouble(args[1]) : 2;
          int nx = SIZES.contains(size) ? 32 << SIZES.indexOf(size) : 0;
          if (nx - 2 < world.size()) {
            throw world.abort(2, "give XS, S, M or L, with at least one plane for each rank");
          }
          var grid = new Himeno(world, nx);
          double residual = 0;
          for (int i = 0; i < 3; i++) {
            residual = grid.sweep();
          }
          grid.sweepsPerSecond(seconds); // The JIT compiles the kernel meanwhile.
          double flops = 34.0 * (nx - 2) * (nx - 2) * (2 * nx - 2) * grid.sweepsPerSecond(seconds);
          if (world.rank() == 0) {
            System.out.printf(
                Locale.ROOT,
                "residual %e%nhimeno_%s,0,%d,%.6g,MFLOPS%n",
                residual,
                size,
                world.size(),
                flops / 1e6);
          }
        });
  }

  /** Sweeps for about so many seconds, in batches, so that agreeing on the time costs little. */
  private double sweepsPerSecond(double seconds) {
    double start = Mpi.time();
    double elapsed;
    long sweeps = 0;
    do {
      for (long batch = 1 + sweeps / 8; batch > 0; batch--, sweeps++) {
        sweep();
      }
      elapsed = world.broadcast(Mpi.time() - start, 0);
    } while (elapsed < seconds);
    return (double) sweeps / elapsed;
  }

  private double sweep() {
    double residual = 0;
    for (int i = 1; i <= planes; i++) {
      residual += relax(i * area + nz, (i + 1) * area - nz);
    }
    float[] old = p;
    p = next;
    next = old;

    int below = world.rank() > 0 ? world.rank() - 1 : Mpi.PROC_NULL;
    int above = world.rank() < world.size() - 1 ? world.rank() + 1 : Mpi.PROC_NULL;
    world.sendReceive(plane(1), below, 0, plane(planes + 1), above, 0);
    world.sendReceive(plane(planes), above, 0, plane(0), below, 0);
    return world.allReduce(residual, Op.SUM);
  }

  private Buf<float[]> plane(int i) {
    return Buf.of(p).slice((long) i * area, area);
  }

  /** Takes a plane's inner rows in one loop, for which the JIT checks the arrays' bounds once. */
  private float relax(int first, int end) {
    float[] p = this.p;
    int di = area;
    int dj = nz;

    FloatVector residual = FloatVector.zero(SPECIES);
    for (int x = first; x < end; x += LANES) {
      FloatVector s = at(source, x);
      s = at(b0, x).fma(cross(p, x, di, dj), s);
      s = at(b1, x).fma(cross(p, x, dj, 1), s);
      s = at(b2, x).fma(cross(p, x, di, 1), s);
      // In so long a loop the JIT stops inlining our methods, and would put vectors on the heap.
      s = fromArray(SPECIES, a0, x).fma(fromArray(SPECIES, p, x + di), s);
      s = fromArray(SPECIES, a1, x).fma(fromArray(SPECIES, p, x + dj), s);
      s = fromArray(SPECIES, a2, x).fma(fromArray(SPECIES, p, x + 1), s);
      s = fromArray(SPECIES, c0, x).fma(fromArray(SPECIES, p, x - di), s);
      s = fromArray(SPECIES, c1, x).fma(fromArray(SPECIES, p, x - dj), s);
      s = fromArray(SPECIES, c2, x).fma(fromArray(SPECIES, p, x - 1), s);
      FloatVector here = fromArray(SPECIES, p, x);

      FloatVector change =
          s.mul(fromArray(SPECIES, a3, x)).sub(here).mul(fromArray(SPECIES, boundary, x));
      residual = change.fma(change, residual);
      change.mul(0.8f).add(here).intoArray(next, x);
    }
    return residual.reduceLanes(VectorOperators.ADD);
  }

  private static FloatVector cross(float[] p, int x, int u, int v) {
    return at(p, x + u + v).sub(at(p, x + u - v)).sub(at(p, x - u + v)).add(at(p, x - u - v));
  }

  private static FloatVector at(float[] field, int x) {
    return fromArray(SPECIES, field, x);
  }
}
