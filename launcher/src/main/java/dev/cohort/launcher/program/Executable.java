package dev.cohort.launcher.program;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Preprocessor;
import dev.cohort.mpi.control.RankMain;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * A program that is ready to run.
 *
 * @param options the JVM options that the user gave or the program needs
 * @param classPath its class path, without the library
 * @param compiled the class files made from its source, by their relative paths
 * @param main its main class, or module/class; before it and a blank may stand a class that starts
 *     it
 */
public record Executable(
    List<String> options, List<String> classPath, Map<String, byte[]> compiled, String main)
    implements Serializable {
  private static final String MODULE_PATH = "--module-path=";

  /** Finds a command's main class, and compiles it if it is a source file. */
  public static Executable of(JavaCommand command) throws IOException {
    Executable plain = find(command);
    if (command.preprocessor() == Preprocessor.NONE) {
      return plain;
    }
    Optional<String> starter =
        command
            .preprocessor()
            .starter(plain.main, plain.compiled, ClassPath.expand(plain.classPath));
    String main = starter.map(name -> name + " " + plain.main).orElse(plain.main);
    return new Executable(plain.options, plain.classPath, plain.compiled, main);
  }

  private static Executable find(JavaCommand command) throws IOException {
    String program = command.program();
    if (program.endsWith(".java")) {
      return SourceProgram.compile(existing(program), command);
    }
    if (program.endsWith(".jar")) {
      return ofJar(existing(program), command);
    }
    if (program.endsWith(".class") || !isName(program)) {
      throw new LaunchException(program + " is not a .java file, a .jar file or a class name");
    }
    return new Executable(command.options(), command.classPath(), Map.of(), program);
  }

  /** Returns this program with one more JVM option. */
  public Executable withOption(String option) {
    return new Executable(concat(options, List.of(option)), classPath, compiled, main);
  }

  /** Returns this program with each entry of its class and module paths replaced by others. */
  public Executable withEntries(Function<String, List<String>> replacement) {
    List<String> newOptions = new ArrayList<>();
    for (String option : options) {
      if (option.startsWith(MODULE_PATH)) {
        List<String> entries = JavaCommand.splitPath(option.substring(MODULE_PATH.length()));
        option = MODULE_PATH + String.join(File.pathSeparator, replace(entries, replacement));
      }
      newOptions.add(option);
    }
    return new Executable(newOptions, replace(classPath, replacement), compiled, main);
  }

  /** Returns the entries of its class and module paths. */
  public List<String> entries() {
    List<String> entries = new ArrayList<>(classPath);
    for (String option : options) {
      if (option.startsWith(MODULE_PATH)) {
        entries.addAll(JavaCommand.splitPath(option.substring(MODULE_PATH.length())));
      }
    }
    return entries;
  }

  /** Returns this program with paths that mean the same in any working folder. */
  public Executable anchored() {
    // A wildcard is no legal path on Windows, but a legal File.
    return withEntries(entry -> List.of(new File(entry).getAbsolutePath()));
  }

  /** Returns the class path entries of Cohort that every rank has: the library, the launcher. */
  public static List<String> cohort() {
    return List.of(library(), JavaCommand.entryOf(Executable.class));
  }

  /** Returns the class path entry of OpenMP's routines, if this JVM has them. */
  public static List<String> openMp() {
    return JavaCommand.findEntry("dev.cohort.omp.Omp").map(List::of).orElse(List.of());
  }

  private static List<String> replace(
      List<String> entries, Function<String, List<String>> replacement) {
    return entries.stream().flatMap(entry -> replacement.apply(entry).stream()).toList();
  }

  /** Returns the class path entry of the MPI library. */
  static String library() {
    return JavaCommand.entryOf(RankMain.class);
  }

  static List<String> concat(List<String> first, List<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  private static boolean isName(String program) {
    return program.matches("([\\p{javaJavaIdentifierPart}.]+/)?[\\p{javaJavaIdentifierPart}.]+")
        && !program.startsWith(".");
  }

  private static Path existing(String file) {
    Path path = Path.of(file);
    if (!Files.isRegularFile(path)) {
      throw new LaunchException("there is no file " + file);
    }
    return path;
  }

  private static Executable ofJar(Path jar, JavaCommand command) throws IOException {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile())) {
      manifest = file.getManifest();
    } catch (IOException e) {
      throw new LaunchException("cannot read " + jar + ": " + e.getMessage(), e);
    }
    Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
    String main = attributes.getValue(Attributes.Name.MAIN_CLASS);
    if (main == null) {
      throw new LaunchException(jar + " names no Main-Class: give it to -cp, and name the class");
    }
    List<String> options = new ArrayList<>(command.options());
    addGrants(attributes.getValue("Add-Exports"), "--add-exports=", options);
    addGrants(attributes.getValue("Add-Opens"), "--add-opens=", options);
    // The jar comes first, unless the class path gives it a place.
    boolean placed = command.classPath().contains(command.program());
    List<String> classPath =
        concat(placed ? List.of() : List.of(jar.toString()), command.classPath());
    return new Executable(options, classPath, Map.of(), main.strip().replace('/', '.'));
  }

  /** Gives a jar the access that its manifest would get it from {@code java -jar}. */
  private static void addGrants(@Nullable String packages, String option, List<String> options) {
    if (packages != null && !packages.isBlank()) {
      for (String name : packages.strip().split(" +", -1)) {
        options.add(option + name + "=ALL-UNNAMED");
      }
    }
  }
}
