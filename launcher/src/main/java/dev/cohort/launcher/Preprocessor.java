package dev.cohort.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.JavaFileObject;

/** A step between a program as the user names it and what its ranks run, such as OpenMP's. */
public interface Preprocessor {
  /** Leaves a program as it is. */
  Preprocessor NONE = new Preprocessor() {};

  /**
   * Returns what to compile in place of a source file, if not the file itself.
   *
   * @param root the folder of the further sources that it may use
   */
  default Optional<List<JavaFileObject>> sources(
      Path file, Path root, List<Path> classPath, List<String> javacOptions) throws IOException {
    return Optional.empty();
  }

  /**
   * Returns a class that ranks are to start instead, with the main class as its first argument.
   *
   * @param compiled the class files made from source, by their relative paths
   */
  default Optional<String> starter(String main, Map<String, byte[]> compiled, List<Path> classPath)
      throws IOException {
    return Optional.empty();
  }
}
