package dev.cohort.cli;

import dev.cohort.launcher.LaunchException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;

/** A command of Open MPI's or MPJ Express's, which a script in compat/bin passes on. */
abstract sealed class ForeignCommand permits ForeignLauncher, Mpijavac {
  /** The words that are yet to be read. */
  final Deque<String> words = new ArrayDeque<>();

  private final String name;

  ForeignCommand(String name) {
    this.name = name;
  }

  static @Nullable ForeignCommand named(String name) {
    return switch (name) {
      case "mpirun", "mpiexec" -> new Mpirun(name);
      case "mpjrun.sh" -> new Mpjrun(name);
      case "mpijavac" -> new Mpijavac(name);
      default -> null;
    };
  }

  /** Runs the command, and returns its status. */
  final int execute(List<String> arguments) {
    String first = arguments.isEmpty() ? "--help" : arguments.getFirst();
    if (first.matches("-h|--?help")) {
      System.out.println("Usage: " + name + " " + usage());
      return arguments.isEmpty() ? 2 : 0;
    }
    if (first.matches("-V|--?version")) {
      System.out.println(new Cohort.Version().getVersion()[0]);
      return 0;
    }
    words.addAll(arguments);
    try {
      return run();
    } catch (LaunchException | ParameterException | IOException | InterruptedException e) {
      System.err.println(name + ": " + e.getMessage());
      return 1;
    }
  }

  abstract String usage();

  abstract int run() throws IOException, InterruptedException;

  /** Takes a flag's value. */
  final String valueOf(String flag) {
    if (words.isEmpty()) {
      throw new LaunchException(flag + " needs a value");
    }
    return words.remove();
  }

  static LaunchException unsupported(String what) {
    return new LaunchException(what + " is not supported; docs/migrating.md lists what is");
  }
}
