import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Processes;
import dev.cohort.mpi.Status;

/**
 * Attaches to the running simulation that is published as "ocean", and draws some of its steps.
 *
 * <pre>cohort run -n 1 examples/Viewer.java [pictures]</pre>
 */
final class Viewer {
  private static final String SHADES = " .:-=+*#%@";

  private Viewer() {}

  public static void main(String[] args) {
    int pictures = args.length > 0 ? Integer.parseInt(args[0]) : 40;
    Mpi.run(
        world -> {
          if (world.rank() > 0) {
            return;
          }
          Processes processes = world.self().processes();
          try (Comm ocean = processes.connect(processes.lookUp("ocean"), 0)) {
            for (int i = 0; i < pictures; i++) {
              draw(ocean);
            }
          } catch (MpiException e) {
            throw world.abort(2, "examples/Ocean.java is not running (" + e.getMessage() + ")");
          }
        });
  }

  private static void draw(Comm ocean) {
    ocean.send(Buf.of(new int[0]), 0, 0);
    Status picture = ocean.probe(0, Mpi.ANY_TAG);
    double[] surface = new double[(int) picture.count()];
    ocean.receive(Buf.of(surface), 0, picture.tag());
    var line = new StringBuilder();
    for (double height : surface) {
      line.append(
          SHADES.charAt(Math.clamp((long) (height * SHADES.length()), 0, SHADES.length() - 1)));
    }
    IO.println("step %4d |%s|".formatted(picture.tag(), line));
  }
}
