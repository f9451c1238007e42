package dev.cohort.omp.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.omp.Omp;
import dev.cohort.omp.translate.Programs;
import dev.cohort.omp.translate.Translator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program, compiled as it stands and translated. Its nodes are threads with a loader each. */
public record Built(String main, Path serial, Path translated) {
  private interface Action {
    void run() throws Exception;
  }

  static Built of(Path folder, String main, String text) throws Exception {
    Path file = Files.writeString(folder.resolve(main + ".java"), text);
    Built built = new Built(main, folder.resolve("serial"), folder.resolve("translated"));
    Programs.serial(List.of(file), built.serial);
    Programs.translated(List.of(file), Translator.Mode.RUN, built.translated);
    return built;
  }

  static String resource(String main) throws IOException {
    try (var in = Built.class.getResourceAsStream("/cluster/" + main + ".java")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  static Path home(Class<?> type) {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().getPath());
  }

  /** Returns what the program prints with its directives left as comments. */
  String runSerially(String... arguments) throws Exception {
    return printed(
        () -> {
          try (URLClassLoader loader = loader(serial)) {
            var method = loader.loadClass(main).getDeclaredMethod("main", String[].class);
            method.setAccessible(true);
            method.invoke(null, (Object) arguments);
          }
        });
  }

  /** Returns what it prints on so many nodes, the standard error included. */
  String run(int nodes, String... arguments) throws Exception {
    return printed(() -> Mpi.run(nodes, world -> runRank(world, arguments)));
  }

  private void runRank(Comm world, String[] arguments) throws Exception {
    // It stays open, since the team's threads may load classes as they end.
    URLClassLoader loader = loader(translated);
    try {
      loader
          .loadClass(Built.class.getName())
          .getMethod("beNode", Comm.class, String.class, String[].class)
          .invoke(null, world, main, arguments);
    } catch (InvocationTargetException e) {
      throw Failures.<Error>rethrow(e.getCause());
    }
  }

  /** Runs in a rank's own copy of this class. */
  public static void beNode(Comm world, String main, String[] arguments) throws Throwable {
    ClusterMain.run(new Node(world, Built.class.getClassLoader(), () -> {}), main, arguments);
  }

  private static URLClassLoader loader(Path classes) throws IOException {
    URL[] path = {
      classes.toUri().toURL(), home(Omp.class).toUri().toURL(), home(Built.class).toUri().toURL()
    };
    return new URLClassLoader(path, Built.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.cohort.omp.")) {
          return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
          Class<?> loaded = findLoadedClass(name);
          return loaded != null ? loaded : findClass(name);
        }
      }
    };
  }

  private static String printed(Action action) throws Exception {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream both = new PrintStream(bytes, true, UTF_8);
    System.setOut(both);
    System.setErr(both);
    try {
      action.run();
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    return bytes.toString(UTF_8);
  }
}
