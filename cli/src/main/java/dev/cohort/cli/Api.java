package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.program.RankCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A facade, which is a run-time dependency. The two have classes of the same names. */
enum Api {
  OPENMPI("mpi.UserFunction"),
  MPJ("mpi.User_function");

  /** A class that only this facade has. */
  private final String ownClass;

  Api(String ownClass) {
    this.ownClass = ownClass;
  }

  static Api named(String name) {
    if (!name.matches("openmpi|mpj")) {
      throw new LaunchException("--api takes openmpi or mpj, not " + name);
    }
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** Returns the class path entries of this facade. */
  List<String> classPath() {
    return List.of(ClassPaths.entryOf(ownClass), ClassPaths.entryOf("dev.cohort.compat.Views"));
  }

  /** Returns a command that has this facade ahead of any original on its class path. */
  JavaCommand adapt(JavaCommand command) {
    List<String> classPath = new ArrayList<>(classPath());
    if (command.program().endsWith(".jar")) {
      classPath.add(command.program());
    }
    classPath.addAll(command.classPath());
    List<String> options = new ArrayList<>(command.options());
    List<String> arguments = new ArrayList<>(command.arguments());
    if (this == MPJ) {
      // Its programs get the rank, a configuration and a device first.
      options.add("-Dcohort.rankFirst=true");
      arguments.addFirst("niodev");
    } else {
      options.add(RankCommand.OPEN_MPI_VARIABLES);
    }
    return new JavaCommand(options, classPath, command.program(), arguments);
  }
}
