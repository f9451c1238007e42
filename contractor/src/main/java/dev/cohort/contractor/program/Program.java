package dev.cohort.contractor.program;

import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.remote.Depot;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A contractor that is compiled, and copied to a depot.
 *
 * @param options the JVM options of all its processes
 * @param workers the workers' main class
 * @param manager the manager's, or nothing
 * @param coordinator the coordinator's, or nothing
 * @param items what a depot must have to run it
 */
public record Program(
    List<String> options,
    List<String> classPath,
    String workers,
    String manager,
    String coordinator,
    List<Depot.Item> items) {
  /** Returns what stands for a contractor that is installed, until its node packs it. */
  public static Program installed(List<String> options) {
    return new Program(options, List.of(), "", "", "", List.of());
  }

  /** Tells whether it has nothing but workers. */
  public boolean isPlain() {
    return manager.isEmpty() && coordinator.isEmpty();
  }

  /** Returns it with the items of the programs that run beside it. */
  public Program needing(List<Program> others) {
    List<Depot.Item> all =
        Stream.concat(Stream.of(this), others.stream())
            .flatMap(each -> each.items.stream())
            .distinct()
            .toList();
    return new Program(options, classPath, workers, manager, coordinator, all);
  }

  /** Returns it with a depot's paths. */
  public Program in(Depot depot) {
    Executable found = depot.resolve(new Executable(options, classPath, Map.of(), workers));
    return new Program(found.options(), found.classPath(), workers, manager, coordinator, items);
  }
}
