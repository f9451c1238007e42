package dev.cohort.launcher;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What each rank runs.
 *
 * @param options JVM options, one word each, as in {@code --add-modules=java.sql}
 * @param classPath the program's class path; the launcher adds the library
 * @param program a source file, a jar, a class name, or module/class
 * @param arguments the program's arguments
 * @param preprocessor what changes the program before it runs
 */
public record JavaCommand(
    List<String> options,
    List<String> classPath,
    String program,
    List<String> arguments,
    Preprocessor preprocessor) {
  /** Copies the lists. */
  public JavaCommand {
    options = List.copyOf(options);
    classPath = List.copyOf(classPath);
    arguments = List.copyOf(arguments);
  }

  /** Makes a command whose program runs as it is. */
  public JavaCommand(
      List<String> options, List<String> classPath, String program, List<String> arguments) {
    this(options, classPath, program, arguments, Preprocessor.NONE);
  }

  /** Splits a class path as the {@code java} command takes it. */
  public static List<String> splitPath(String path) {
    return path.isEmpty() ? List.of() : Arrays.asList(path.split(File.pathSeparator, -1));
  }

  /** Returns the class path entry, a jar or a folder, from which a class was loaded. */
  public static String entryOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new LaunchException("cannot tell where " + type.getName() + " was loaded from", e);
    }
  }

  /** Returns the entry of a class that the caller cannot name in its code, if this JVM has it. */
  public static Optional<String> findEntry(String className) {
    try {
      ClassLoader loader = JavaCommand.class.getClassLoader();
      return Optional.of(entryOf(Class.forName(className, false, loader)));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }
}
