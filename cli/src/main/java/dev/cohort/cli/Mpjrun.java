package dev.cohort.cli;

import dev.cohort.launcher.Host;
import dev.cohort.launcher.LaunchException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code mpjrun.sh}. As in the original, its own flags may come after the program too. */
final class Mpjrun extends ForeignLauncher {
  private final List<String> options = new ArrayList<>(List.of("--api", "mpj"));
  private final List<String> program = new ArrayList<>();
  private String ranks = processors();
  private String device = "multicore";
  private String machines = "machines";
  private String classPath = "";

  Mpjrun(String name) {
    super(name);
  }

  @Override
  String usage() {
    return """
        [-np N] [options] [JVM options] CLASS|-jar JAR [ARG...]
        Run a program that was written for MPJ Express.
          -np N               The number of ranks (default: one for each processor).
          -dev DEVICE         multicore (the default) for this host, or niodev for several.
          -machinesfile FILE  The hosts for niodev (default: machines).
          -wdir FOLDER        The ranks' working folder.
          -cp PATH            The class path, after the working folder.\
        """;
  }

  @Override
  List<String> translate() {
    while (!words.isEmpty()) {
      read(words.remove());
    }
    if (program.isEmpty()) {
      throw new LaunchException("name a class, or give -jar");
    }
    // A class is looked for in the working folder first.
    String own = program.getFirst().endsWith(".jar") ? "" : ".";
    String separator = own.isEmpty() || classPath.isEmpty() ? "" : File.pathSeparator;
    options.addAll(List.of("-n", ranks, "-cp", own + separator + classPath));
    options.addAll(hosts());
    options.addAll(program);
    return options;
  }

  private void read(String word) {
    switch (word) {
      case "-np" -> ranks = valueOf(word);
      case "-dev" -> device = valueOf(word);
      case "-machinesfile" -> machines = valueOf(word);
      case "-wdir" -> options.addAll(List.of("--wdir", valueOf(word)));
      case "-cp", "-classpath" -> classPath = valueOf(word);
      case "-jar" -> program.add(Path.of(valueOf(word)).toAbsolutePath().toString());
      // There are no daemons to call, and classes always travel to the other hosts.
      case "-dport", "-psl", "-mxboardnum" -> valueOf(word);
      case "-src" -> {}
      case "-yarn", "-debug", "-profile" -> throw unsupported(word);
      default -> (program.isEmpty() && word.startsWith("-") ? options : program).add(word);
    }
  }

  /** Without its file of machines, a cluster device runs on the scheduler's hosts, or here. */
  private List<String> hosts() {
    if (device.equals("multicore")) {
      return List.of("--hosts", Host.LOCAL);
    }
    if (!device.matches("niodev|hybdev|mxdev|native")) {
      throw unsupported("-dev " + device);
    }
    boolean absent = machines.equals("machines") && !Files.exists(Path.of(machines));
    return absent ? List.of() : List.of("--hostfile", machines);
  }
}
