package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about the network.
 *
 * @param interfaces the names or subnets of the interfaces to use; any, if there are none
 * @param firstPort the lowest port on which to listen, or 0 for any
 * @param verbose whether to print the routes
 */
public record Settings(List<String> interfaces, int firstPort, int lastPort, boolean verbose) {
  static final int HIGHEST_PORT = 65535;

  /** Reads the system properties that the launcher's flags set. */
  public static Settings fromProperties() {
    return parse(
        System.getProperty("cohort.interface"),
        System.getProperty("cohort.ports"),
        Boolean.getBoolean("cohort.verbose"));
  }

  static Settings parse(@Nullable String interfaces, @Nullable String ports, boolean verbose) {
    List<String> names = interfaces == null ? List.of() : List.of(interfaces.split(",", -1));
    if (ports == null) {
      return new Settings(names, 0, 0, verbose);
    }
    Matcher range = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?").matcher(ports);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first > 0 && first <= last && last <= HIGHEST_PORT) {
        return new Settings(names, first, last, verbose);
      }
    }
    throw new MpiException(
        ErrorClass.ARG,
        "--ports " + ports + " is not a range such as 40000-40100, within 1-" + HIGHEST_PORT);
  }
}
