package mpi;

import dev.cohort.compat.Host;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a program can learn about its job: the world's attributes, and {@link MPI#INFO_ENV}. */
final class Environment {
  private Environment() {}

  static void describe(dev.cohort.mpi.Comm world, Attributes attributes) {
    attributes.predefine(MPI.TAG_UB, Integer.MAX_VALUE);
    attributes.predefine(MPI.HOST, MPI.PROC_NULL);
    attributes.predefine(MPI.IO, MPI.ANY_SOURCE);
    attributes.predefine(MPI.WTIME_IS_GLOBAL, false);
    attributes.predefine(MPI.APPNUM, world.processes().programNumber());
    attributes.predefine(MPI.LASTUSEDCODE, MPI.ERR_LASTCODE);
    attributes.predefine(MPI.UNIVERSE_SIZE, world.size());
  }

  /** Returns the hints, which are worked out only on demand: the host's name may take a look-up. */
  static Supplier<Map<String, String>> hints(int ranks, String @Nullable [] args) {
    var caller = new Throwable();
    return () -> {
      Map<String, String> hints = new LinkedHashMap<>();
      hints.put("command", mainClass(caller.getStackTrace()));
      hints.put("argv", args == null ? "" : String.join(" ", args));
      hints.put("maxprocs", Integer.toString(ranks));
      hints.put("host", Host.name());
      hints.put("arch", System.getProperty("os.arch"));
      hints.put("wdir", System.getProperty("user.dir"));
      hints.put("ompi_num_apps", "1");
      hints.put("ompi_first_rank", "0");
      hints.put("ompi_np", Integer.toString(ranks));
      return hints;
    };
  }

  private static String mainClass(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> frame.getMethodName().equals("main"))
        .map(StackTraceElement::getClassName)
        .findFirst()
        .orElse("java");
  }
}
