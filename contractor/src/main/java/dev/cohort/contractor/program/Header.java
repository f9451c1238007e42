package dev.cohort.contractor.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/**
 * What a {@code contractor.toml} says, with defaults for the rest.
 *
 * @param nodes the machines that may run it; with none, the one on which it is submitted
 * @param workers a class name, or the absolute path of a source file or a jar
 * @param manager the same, or nothing
 * @param coordinator the same, or nothing
 * @param classPath absolute paths
 */
public record Header(
    String name,
    int processors,
    Shape shape,
    List<String> nodes,
    String workers,
    String manager,
    String coordinator,
    List<String> classPath,
    List<String> jvmOptions,
    Origin origin) {
  /** The name of the file. */
  public static final String FILE = "contractor.toml";

  /** As many as a job may have ranks. */
  public static final int MOST_PROCESSORS = 100_000;

  private static final int MOST_BYTES = 1 << 20;

  /** Returns the header of what a user has named: a package, or any program that can be run. */
  public static Header of(String program, Path folder) throws IOException {
    Path path = folder.resolve(program).normalize();
    path = path.endsWith(FILE) && Files.isRegularFile(path) ? path.resolveSibling("") : path;
    if (Files.isRegularFile(path.resolve(FILE))) {
      try (InputStream in = Files.newInputStream(path.resolve(FILE))) {
        return read(in, path.resolve(FILE).toString(), path);
      }
    }
    if (program.endsWith(".jar") && Files.isRegularFile(path)) {
      try (JarFile jar = new JarFile(path.toFile())) {
        ZipEntry entry = jar.getEntry(FILE);
        if (entry != null) {
          return read(jar.getInputStream(entry), path + "!/" + FILE, path);
        }
      } catch (IOException e) {
        throw new ContractorException("cannot read " + path + ": " + e.getMessage(), e);
      }
    }
    if (Files.isDirectory(path) && !program.matches("\\p{javaJavaIdentifierPart}+")) {
      throw new ContractorException("the folder " + program + " has no " + FILE);
    }
    String workers = isFile(program) ? path.toString() : program;
    String name = isFile(program) ? String.valueOf(path.getFileName()) : program;
    return new Header(
        name, 1, Shape.SCATTERED, List.of(), workers, "", "", List.of(), List.of(), Origin.NONE);
  }

  /** Returns where a contractor is installed, by a name or an absolute path, if it is. */
  public static Optional<Path> installed(String name, Path contractors) {
    return Stream.of(contractors.resolve(name), contractors.resolve(name + ".jar"))
        .filter(path -> path.toString().endsWith(".jar") || Files.exists(path.resolve(FILE)))
        .filter(Files::exists)
        .findFirst();
  }

  /** Returns the programs of the roles that it has, by their keys. */
  Map<String, String> roles() {
    Map<String, String> roles = new LinkedHashMap<>();
    roles.put("workers", workers);
    roles.put("manager", manager);
    roles.put("coordinator", coordinator);
    roles.values().removeIf(String::isEmpty);
    return roles;
  }

  static boolean isFile(String program) {
    return program.endsWith(".java") || program.endsWith(".jar");
  }

  private static Header read(InputStream in, String source, Path contractor) throws IOException {
    byte[] bytes = in.readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw new ContractorException(source + " is longer than a header may be, 1 MiB");
    }
    return new HeaderText(source, new String(bytes, UTF_8), contractor).header();
  }
}
