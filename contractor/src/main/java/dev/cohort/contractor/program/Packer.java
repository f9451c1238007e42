package dev.cohort.contractor.program;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.Contract;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.program.ClassPath;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.SourceProgram;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Compiles a contractor and copies it, so that a job is what it was when it was submitted. */
public final class Packer {
  private static final String ADDS_CLASSES =
      "(--module-path|--patch-module|-javaagent|-Xbootclasspath|-Djava.system.class.loader).*";

  private Packer() {}

  /**
   * Packs a contractor into a depot.
   *
   * @param options JVM options, which win over the header's
   * @param classPath entries to add to the header's
   * @param classes class files to add, by their relative paths
   * @param folder the folder in which its user works
   */
  public static Program pack(
      Header header,
      List<String> options,
      List<String> classPath,
      Map<String, byte[]> classes,
      Path folder,
      Depot depot)
      throws IOException {
    String api = JavaCommand.entryOf(Contract.class);
    List<String> given = new ArrayList<>(classPath);
    if (given.isEmpty() && header.classPath().isEmpty() && !header.workers().endsWith(".jar")) {
      given.add(".");
    }
    given.addAll(header.classPath());
    given.add(api);
    List<String> allOptions =
        Stream.concat(header.jvmOptions().stream(), options.stream()).toList();
    Executable base =
        new Executable(allOptions, given, Map.of(), "")
            .withEntries(entry -> List.of(folder.resolve(entry).normalize().toString()));

    Set<String> needed = new LinkedHashSet<>();
    Set<String> entries = new LinkedHashSet<>();
    Map<String, byte[]> compiled = new HashMap<>(classes);
    Map<String, String> mains = new HashMap<>(Map.of("", ""));
    for (Map.Entry<String, String> role : header.roles().entrySet()) {
      if (!mains.containsKey(role.getValue())) {
        Executable one = find(role.getKey(), role.getValue(), base, header);
        needed.addAll(one.options());
        entries.addAll(one.classPath());
        compiled.putAll(one.compiled());
        mains.put(role.getValue(), one.main());
      }
    }
    // Every node has this module.
    entries.remove(api);
    base.options().forEach(needed::remove);
    List<String> merged = Stream.concat(needed.stream(), base.options().stream()).toList();
    Executable whole = new Executable(merged, List.copyOf(entries), compiled, "");
    for (Map.Entry<String, String> role : header.roles().entrySet()) {
      String main = requireNonNull(mains.get(role.getValue()));
      if (lacks(whole, main)) {
        throw header.origin().refusal(List.of(role.getKey()), noClass(main, folder));
      }
    }
    Set<Depot.Item> items = new LinkedHashSet<>();
    Executable kept = depot.keep(whole, folder, items);
    return new Program(
        kept.options(),
        kept.classPath(),
        requireNonNull(mains.get(header.workers())),
        requireNonNull(mains.get(header.manager())),
        requireNonNull(mains.get(header.coordinator())),
        List.copyOf(items));
  }

  private static Executable find(String key, String program, Executable base, Header header)
      throws IOException {
    try {
      return Executable.of(new JavaCommand(base.options(), base.classPath(), program, List.of()));
    } catch (LaunchException e) {
      boolean optionsCount = program.endsWith(".java") && reachCompiler(header.jvmOptions());
      List<String> keys = optionsCount ? List.of(key, "jvm-options") : List.of(key);
      throw header.origin().refusal(keys, String.valueOf(e.getMessage()));
    }
  }

  private static boolean reachCompiler(List<String> jvmOptions) {
    return !SourceProgram.javacOptions(jvmOptions).equals(SourceProgram.javacOptions(List.of()));
  }

  private static String noClass(String name, Path folder) {
    String missing = "there is no class " + name + " on the class path";
    return Files.isDirectory(folder.resolve(name))
        ? missing + ", and the folder " + name + " has no " + Header.FILE
        : missing;
  }

  /**
   * Tells whether a main class is sure to be missing, which would otherwise show only when the
   * job's turn comes. It may also be in a module.
   */
  private static boolean lacks(Executable program, String main) throws IOException {
    String file = main.replace('.', '/') + ".class";
    if (main.contains("/")
        || program.compiled().containsKey(file)
        || program.options().stream().anyMatch(option -> option.matches(ADDS_CLASSES))) {
      return false;
    }
    List<URL> places = new ArrayList<>();
    for (Path entry : ClassPath.expand(program.classPath())) {
      places.add(entry.toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(places.toArray(URL[]::new))) {
      return loader.getResource(file) == null;
    }
  }
}
