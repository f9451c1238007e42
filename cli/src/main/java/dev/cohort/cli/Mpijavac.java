package dev.cohort.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code mpijavac}: javac, with a facade and the library on its class path. */
final class Mpijavac extends ForeignCommand {
  Mpijavac(String name) {
    super(name);
  }

  @Override
  String usage() {
    return """
        [--api openmpi|mpj] [--showme] [javac's options] FILE...
        Compile a program that imports mpi.
          --api      The API that it was written for (default: openmpi).
          --showme   Print javac's command, and do not run it.\
        """;
  }

  @Override
  int run() throws IOException, InterruptedException {
    Api api = Api.OPENMPI;
    String own = System.getenv().getOrDefault("CLASSPATH", ".");
    boolean onlyShows = false;
    List<String> rest = new ArrayList<>();
    while (!words.isEmpty()) {
      String word = words.remove();
      switch (word) {
        case "--api" -> api = Api.named(valueOf(word));
        case "-cp", "-classpath", "--class-path" -> own = valueOf(word);
        case "--showme", "-showme" -> onlyShows = true;
        case "--verbose" -> {}
        default -> {
          if (word.startsWith("--class-path=")) {
            own = word.split("=", 2)[1];
          } else {
            rest.add(word);
          }
        }
      }
    }
    List<String> classPath = new ArrayList<>(api.classPath());
    classPath.addAll(List.of(ClassPaths.entryOf("dev.cohort.mpi.Mpi"), own));
    String javac = Path.of(System.getProperty("java.home"), "bin", "javac").toString();
    rest.addAll(0, List.of(javac, "-cp", String.join(File.pathSeparator, classPath)));
    if (onlyShows) {
      System.out.println(String.join(" ", rest));
      return 0;
    }
    return new ProcessBuilder(rest).inheritIO().start().waitFor();
  }
}
