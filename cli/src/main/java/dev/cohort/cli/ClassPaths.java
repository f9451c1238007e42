package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the entries that a program's class path gets from its user, and from this installation. */
final class ClassPaths {
  private ClassPaths() {}

  /** Returns the entries of the class path that was given, or of CLASSPATH, or of the usual one. */
  static List<String> entriesOf(@Nullable String given, String usual) {
    return JavaCommand.splitPath(
        given != null ? given : System.getenv().getOrDefault("CLASSPATH", usual));
  }

  /** Returns the entry that has a class which this module cannot name in its code. */
  static String entryOf(String className) {
    return JavaCommand.findEntry(className)
        .orElseThrow(
            () -> new LaunchException("this installation lacks the jar with " + className));
  }
}
