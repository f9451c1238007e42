package dev.cohort.launcher.program;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Finds the files that a class path stands for, as {@code java} does. */
public final class ClassPath {
  private ClassPath() {}

  /** Returns a class path with its wildcards expanded. */
  public static List<Path> expand(List<String> entries) throws IOException {
    List<Path> paths = new ArrayList<>();
    for (String entry : entries) {
      boolean wildcard = entry.endsWith("*");
      Path path = Path.of(wildcard ? entry.substring(0, entry.length() - 1) : entry);
      if (wildcard && Files.isDirectory(path)) {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(path, "*.{jar,JAR}")) {
          jars.forEach(paths::add);
        }
      } else {
        paths.add(path);
      }
    }
    return paths;
  }

  /** Returns all its entries as absolute paths, each jar followed by those its manifest names. */
  public static List<String> closure(List<String> entries) throws IOException {
    Set<Path> found = new LinkedHashSet<>();
    for (Path path : expand(entries)) {
      add(path, found);
    }
    return found.stream().map(Path::toString).toList();
  }

  private static void add(Path entry, Set<Path> found) throws IOException {
    Path path = Files.exists(entry) ? entry.toRealPath() : entry.toAbsolutePath();
    if (found.add(path) && Files.isRegularFile(path)) {
      for (Path named : namedBy(path)) {
        add(named, found);
      }
    }
  }

  private static List<Path> namedBy(Path jar) {
    List<Path> named = new ArrayList<>();
    try (JarFile file = new JarFile(jar.toFile())) {
      Manifest manifest = file.getManifest();
      String list =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (list != null && !list.isBlank()) {
        for (String url : list.strip().split("\\s+", -1)) {
          URI location = jar.toUri().resolve(url);
          if ("file".equals(location.getScheme())) {
            named.add(Path.of(location));
          }
        }
      }
    } catch (IOException | IllegalArgumentException ignored) {
      // A JVM too passes over what it cannot read as a jar or a URL.
    }
    return named;
  }
}
