import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Port;
import dev.cohort.mpi.Processes;
import dev.cohort.mpi.ValueRequest;
import java.util.ArrayList;
import java.util.List;

/**
 * Simulates waves in a ring of water, which any number of viewers can watch while it runs. It
 * publishes its port as "ocean". A viewer that leaves, or is killed, does not disturb it.
 *
 * <pre>
 * cohort run -n 2 examples/Ocean.java [seconds] &amp;
 * cohort run -n 1 examples/Viewer.java
 * </pre>
 */
final class Ocean {
  private static final int CELLS = 72;
  private static final int STEPS_A_SECOND = 20;

  private final Comm world;

  // Both have a neighbour's cell at each end.
  private final double[] height;
  private final double[] speed;

  private Ocean(Comm world) {
    this.world = world;
    int first = CELLS * world.rank() / world.size();
    height = new double[CELLS * (world.rank() + 1) / world.size() - first + 2];
    speed = new double[height.length];
    for (int i = 0; i < height.length; i++) {
      height[i] = Math.exp(-Math.pow((first + i - CELLS / 2.0) / 5, 2));
    }
  }

  public static void main(String[] args) {
    int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 60;
    Mpi.run(
        world -> {
          var ocean = new Ocean(world);
          try (Audience audience = world.rank() == 0 ? new Audience(world.self()) : null) {
            for (int step = 0; step < seconds * STEPS_A_SECOND; step++) {
              double[] surface = ocean.step();
              if (audience != null) {
                audience.show(surface, step);
              }
              Thread.sleep(1000 / STEPS_A_SECOND);
            }
          }
        });
  }

  /** Moves the water on, and returns all of its surface on rank 0. */
  private double[] step() {
    int cells = height.length - 2;
    int right = (world.rank() + 1) % world.size();
    int left = (world.rank() + world.size() - 1) % world.size();
    world.sendReceive(
        Buf.of(height).slice(cells, 1), right, 0, Buf.of(height).slice(0, 1), left, 0);
    world.sendReceive(
        Buf.of(height).slice(1, 1), left, 1, Buf.of(height).slice(cells + 1, 1), right, 1);
    for (int i = 1; i <= cells; i++) {
      speed[i] += (height[i - 1] - 2 * height[i] + height[i + 1]) / 2;
    }
    for (int i = 1; i <= cells; i++) {
      height[i] += speed[i];
    }
    return world.gatherv(Buf.of(height).slice(1, cells), 0).data();
  }

  /** The viewers of one rank. Each asks for a picture when it is ready, so none holds this up. */
  private static final class Audience implements AutoCloseable {
    private final Processes processes;
    private final Port port;
    private final List<Comm> viewers = new ArrayList<>();
    private ValueRequest<Comm> next;

    Audience(Comm self) {
      processes = self.processes();
      port = processes.openLocalPort();
      processes.publish("ocean", port.name());
      next = processes.acceptAsync(port, 0);
      IO.println("the ocean is open");
    }

    void show(double[] surface, int step) {
      if (next.test()) {
        viewers.add(next.value());
        next = processes.acceptAsync(port, 0);
      }
      viewers.removeIf(viewer -> !serve(viewer, surface, step));
    }

    private static boolean serve(Comm viewer, double[] surface, int step) {
      try {
        if (viewer.tryProbe(0, 0).isPresent()) {
          viewer.receive(Buf.of(new int[0]), 0, 0);
          viewer.send(Buf.of(surface), 0, step);
        }
        return true;
      } catch (MpiException gone) {
        IO.println("a viewer has gone (" + gone.getMessage() + ")");
        viewer.close();
        return false;
      }
    }

    @Override
    public void close() {
      processes.unpublish("ocean");
      next.cancel();
      next.await();
      port.close();
      viewers.forEach(Comm::close);
    }
  }
}
