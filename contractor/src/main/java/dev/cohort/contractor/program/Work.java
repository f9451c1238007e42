package dev.cohort.contractor.program;

import dev.cohort.launcher.remote.Depot;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job runs, on whichever node.
 *
 * @param threaded whether it has fewer workers than processors: one, unless its setup says
 * @param environment the variables that follow it everywhere
 * @param folder where it works, if its node has that folder
 * @param needsFolder whether it fails otherwise, and does not work in the home folder
 * @param input the item that holds its input and its {@link Setup}, if it has either
 */
public record Work(
    String name,
    Program program,
    boolean threaded,
    List<String> arguments,
    Map<String, String> environment,
    String folder,
    boolean needsFolder,
    Depot.@Nullable Item input) {
  /** The name of the file in the input's item. */
  public static final String INPUT = "input";

  /** Returns all that a depot must have to run it. */
  public List<Depot.Item> items() {
    return Stream.concat(program.items().stream(), Stream.ofNullable(input)).toList();
  }
}
