import dev.cohort.mpi.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Sleeps a second between barriers, a number of times. Rank 0 prints the milliseconds in which its
 * process began and its program ends.
 */
final class Naps {
  private static final int MILLIS_PER_TICK = 10;
  private static final int START_FIELD = 21;

  private boolean prints;

  void main(String[] arguments) throws IOException {
    Mpi.run(
        world -> {
          prints = world.rank() == 0;
          world.barrier();
          for (int nap = 0; nap < Integer.parseInt(arguments[0]); nap++) {
            Thread.sleep(1000);
            world.barrier();
          }
        });
    if (prints) {
      long began = MILLIS_PER_TICK * Long.parseLong(field("/proc/self/stat", START_FIELD));
      long age = Math.round(1000 * Double.parseDouble(field("/proc/uptime", 0))) - began;
      long now = System.currentTimeMillis();
      IO.println(now - age);
      IO.println(now);
    }
  }

  private static String field(String file, int index) throws IOException {
    return Files.readString(Path.of(file)).split(" ", -1)[index];
  }
}
