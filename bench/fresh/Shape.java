import dev.cohort.mpi.Buf;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * An array of one kind of record, with the loops that a user would write to pack and rebuild it.
 */
interface Shape {
  Record[] records();

  /** Returns the primitive array that the loops work on. */
  Buf<?> packed();

  void pack();

  void rebuild();

  record Point(double x, double y, double z) {}

  record Particle(long id, double x, double y) {}

  enum Phase {
    SOLID,
    LIQUID,
    GAS
  }

  record Cell(int id, float mass, boolean live, Phase phase, Point centre) {}

  /** Components of one type. */
  record Points(Point[] records, double[] words) implements Shape {
    Points(int count) {
      this(new Point[count], new double[3 * count]);
      for (int i = 0; i < count; i++) {
        records[i] = new Point(i, -i, 0.5 * i);
      }
    }

    @Override
    public Buf<?> packed() {
      return Buf.of(words);
    }

    @Override
    public void pack() {
      for (int i = 0; i < records.length; i++) {
        Point point = records[i];
        words[3 * i] = point.x;
        words[3 * i + 1] = point.y;
        words[3 * i + 2] = point.z;
      }
    }

    @Override
    public void rebuild() {
      for (int i = 0; i < records.length; i++) {
        records[i] = new Point(words[3 * i], words[3 * i + 1], words[3 * i + 2]);
      }
    }
  }

  /** Components of two types, and of one size. */
  record Particles(Particle[] records, long[] words) implements Shape {
    Particles(int count) {
      this(new Particle[count], new long[3 * count]);
      for (int i = 0; i < count; i++) {
        records[i] = new Particle(i, -i, 0.5 * i);
      }
    }

    @Override
    public Buf<?> packed() {
      return Buf.of(words);
    }

    @Override
    public void pack() {
      for (int i = 0; i < records.length; i++) {
        Particle particle = records[i];
        words[3 * i] = particle.id;
        words[3 * i + 1] = Double.doubleToRawLongBits(particle.x);
        words[3 * i + 2] = Double.doubleToRawLongBits(particle.y);
      }
    }

    @Override
    public void rebuild() {
      for (int i = 0; i < records.length; i++) {
        double x = Double.longBitsToDouble(words[3 * i + 1]);
        double y = Double.longBitsToDouble(words[3 * i + 2]);
        records[i] = new Particle(words[3 * i], x, y);
      }
    }
  }

  /** Components of several sizes, an enum and another record. */
  record Cells(Cell[] records, byte[] bytes) implements Shape {
    private static final int SIZE = 34;
    private static final Phase[] PHASES = Phase.values();
    private static final VarHandle INT = view(int[].class);
    private static final VarHandle FLOAT = view(float[].class);
    private static final VarHandle DOUBLE = view(double[].class);

    Cells(int count) {
      this(new Cell[count], new byte[SIZE * count]);
      for (int i = 0; i < count; i++) {
        records[i] = new Cell(i, 2f * i, i % 2 == 0, PHASES[i % 3], new Point(i, -i, 0.5 * i));
      }
    }

    private static VarHandle view(Class<?> array) {
      return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.nativeOrder());
    }

    @Override
    public Buf<?> packed() {
      return Buf.of(bytes);
    }

    @Override
    public void pack() {
      for (int i = 0, at = 0; i < records.length; i++, at += SIZE) {
        Cell cell = records[i];
        INT.set(bytes, at, cell.id);
        FLOAT.set(bytes, at + 4, cell.mass);
        bytes[at + 8] = (byte) (cell.live ? 1 : 0);
        bytes[at + 9] = (byte) cell.phase.ordinal();
        DOUBLE.set(bytes, at + 10, cell.centre.x);
        DOUBLE.set(bytes, at + 18, cell.centre.y);
        DOUBLE.set(bytes, at + 26, cell.centre.z);
      }
    }

    @Override
    public void rebuild() {
      for (int i = 0, at = 0; i < records.length; i++, at += SIZE) {
        Point centre =
            new Point(
                (double) DOUBLE.get(bytes, at + 10),
                (double) DOUBLE.get(bytes, at + 18),
                (double) DOUBLE.get(bytes, at + 26));
        records[i] =
            new Cell(
                (int) INT.get(bytes, at),
                (float) FLOAT.get(bytes, at + 4),
                bytes[at + 8] != 0,
                PHASES[bytes[at + 9]],
                centre);
      }
    }
  }
}
