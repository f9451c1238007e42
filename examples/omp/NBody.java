import java.util.Random;

/**
 * Moves a cloud of bodies under their gravity, and shows that its energy stays nearly the same.
 *
 * <p>{@code cohort run --omp -n 2 examples/omp/NBody.java [BODIES [STEPS]]}
 */
public final class NBody {
  private static final double TIME_STEP = 0.001;

  /** It is added to squared distances, so that a near miss has a bounded force. */
  private static final double SOFTENING = 0.01;

  private final int count;
  private final double[][] position;
  private final double[][] velocity;

  private NBody(int count) {
    this.count = count;
    Random random = new Random(1);
    position = new double[3][];
    velocity = new double[3][count];
    for (int axis = 0; axis < 3; axis++) {
      position[axis] = random.doubles(count).toArray();
    }
  }

  public static void main(String[] arguments) {
    NBody cloud = new NBody(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000);
    int steps = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 50;
    double before = cloud.energy();
    //omp parallel
    for (int step = 0; step < steps; step++) {
      cloud.move(TIME_STEP / 2);
      cloud.accelerate();
      cloud.move(TIME_STEP / 2);
    }
    System.out.printf("the energy went from %.7f to %.7f%n", before, cloud.energy());
  }

  private void move(double time) {
    //omp for
    for (int i = 0; i < count; i++) {
      for (int axis = 0; axis < 3; axis++) {
        position[axis][i] += time * velocity[axis][i];
      }
    }
  }

  private void accelerate() {
    double[] x = position[0];
    double[] y = position[1];
    double[] z = position[2];
    //omp for
    for (int i = 0; i < count; i++) {
      double ax = 0;
      double ay = 0;
      double az = 0;
      for (int j = 0; j < count; j++) {
        double distance = distance(x[j] - x[i], y[j] - y[i], z[j] - z[i]);
        double pull = 1 / (count * distance * distance * distance);
        ax += pull * (x[j] - x[i]);
        ay += pull * (y[j] - y[i]);
        az += pull * (z[j] - z[i]);
      }
      velocity[0][i] += TIME_STEP * ax;
      velocity[1][i] += TIME_STEP * ay;
      velocity[2][i] += TIME_STEP * az;
    }
  }

  private double energy() {
    double[] x = position[0];
    double[] y = position[1];
    double[] z = position[2];
    double energy = 0;
    // Later iterations are longer, so the threads take chunks as they go.
    //omp parallel for reduction(+:energy) schedule(dynamic, 32)
    for (int i = 0; i < count; i++) {
      for (double[] speeds : velocity) {
        energy += speeds[i] * speeds[i] / 2;
      }
      for (int j = 0; j < i; j++) {
        energy -= 1 / (count * distance(x[j] - x[i], y[j] - y[i], z[j] - z[i]));
      }
    }
    return energy / count;
  }

  private static double distance(double dx, double dy, double dz) {
    return Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
  }
}
