package dev.cohort.omp.translate;

import dev.cohort.omp.runtime.OmpRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The classes that a compiled program may come to use, which tell how it is to be started. */
public final class Reach {
  /** The classes through which a program starts MPI, in Cohort's API and in the facades. */
  private static final Set<String> MPI =
      Set.of("dev/cohort/mpi/Mpi", "dev/cohort/mpi/Session", "mpi/MPI");

  private final Set<String> names = new HashSet<>();
  private boolean found;

  private Reach() {}

  /** Follows a main class's references, through class files by their paths and a class path. */
  public static Reach of(String main, Map<String, byte[]> compiled, List<Path> classPath)
      throws IOException {
    URL[] entries = new URL[classPath.size()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = classPath.get(i).toUri().toURL();
    }
    Reach reach = new Reach();
    Queue<String> open = new ArrayDeque<>(List.of(main.replace('.', '/')));
    try (URLClassLoader files = new URLClassLoader(entries, null)) {
      for (String name; (name = open.poll()) != null; ) {
        if (reach.names.add(name) && !name.matches("(\\[|java/|dev/cohort/(mpi|omp)/).*")) {
          byte[] bytes = read(name + ".class", compiled, files);
          if (bytes != null) {
            reach.found = true;
            addReferences(bytes, open);
          }
        }
      }
    }
    return reach;
  }

  /** Tells whether the main class exists. */
  public boolean isFound() {
    return found;
  }

  /** Tells whether the program has a translated directive. */
  public boolean isTranslated() {
    return names.contains(OmpRuntime.class.getName().replace('.', '/'));
  }

  /** Tells whether the program starts MPI itself. */
  public boolean usesMpi() {
    return MPI.stream().anyMatch(names::contains);
  }

  private static byte @Nullable [] read(
      String path, Map<String, byte[]> compiled, URLClassLoader files) throws IOException {
    if (compiled.containsKey(path) || files.findResource(path) == null) {
      return compiled.get(path);
    }
    try (InputStream file = files.getResourceAsStream(path)) {
      return file == null ? null : file.readAllBytes();
    }
  }

  private static void addReferences(byte[] classFile, Queue<String> open) {
    try {
      for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
        if (entry instanceof ClassEntry type) {
          open.add(type.asInternalName());
        }
      }
    } catch (IllegalArgumentException _) {
      // The JVM says what is wrong with it, if the program ever uses it.
    }
  }
}
