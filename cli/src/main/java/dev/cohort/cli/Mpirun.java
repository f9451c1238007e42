package dev.cohort.cli;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** {@code mpirun} and {@code mpiexec}, with the flags of the standard, Open MPI and Hydra. */
final class Mpirun extends ForeignLauncher {
  /** Flags that tune, permit or report, and so change no result. */
  private static final Set<String> IDLE =
      Set.of(
          """
          oversubscribe allow-run-as-root use-hwthread-cpus q quiet v verbose noprefix byslot bycore
          report-bindings display-map display-allocation genvall envall report-state-on-timeout
          get-stack-traces s preload-binary
          """
              .split("\\s+"));

  /** The same, with a value. */
  private static final Set<String> IDLE_WITH_VALUE =
      Set.of("prefix", "path", "display", "cpus-per-proc", "cpus-per-rank");

  private final McaParameters mca = new McaParameters(System.getenv());
  private final List<String> job = new ArrayList<>(List.of("--api", "openmpi"));
  private final List<String> programs = new ArrayList<>();

  Mpirun(String name) {
    super(name);
  }

  @Override
  String usage() {
    return """
        [-np N] [options] java [JVM options] CLASS [ARG...] [: -np N ...]...
        Run a program that was written for Open MPI's Java binding.
          -np N            The number of ranks (default: one for each slot or processor).
          -H a:4,b:4       The hosts, with their slots.
          -hostfile FILE   The same, from a file.
          -x NAME[=VALUE]  Give the ranks a variable.
          -wdir FOLDER     The ranks' working folder.
          --tag-output     Begin each line of output with its rank.
        docs/migrating.md lists the other flags.\
        """;
  }

  @Override
  List<String> translate() throws IOException {
    readFlags();
    boolean hasHosts = programs.contains("--hosts") || programs.contains("--hostfile");
    boolean counted = hasHosts || programs.contains("-n");
    readJava();
    while (!words.isEmpty()) {
      programs.add(words.remove());
      readFlags();
      readJava();
    }
    List<String> all = new ArrayList<>(mca.options());
    all.addAll(job);
    if (!hasHosts) {
      all.addAll(mca.hostfile());
    }
    counted |= all.contains("-N") || all.contains("--hostfile");
    if (!counted && Cluster.of(System.getenv()).hosts().isEmpty()) {
      add(all, "-n", processors());
    }
    all.addAll(programs);
    return all;
  }

  private void readFlags() throws IOException {
    while (!words.isEmpty() && words.getFirst().startsWith("-")) {
      String[] flagAndValue = words.remove().split("=", 2);
      if (flagAndValue.length == 2) {
        words.addFirst(flagAndValue[1]);
      }
      readFlag(flagAndValue[0]);
    }
  }

  /** Reads up to a colon, or to the end. */
  private void readJava() {
    String program = words.isEmpty() ? "nothing" : words.remove();
    if (!program.matches("(.*[/\\\\])?java(\\.exe)?")) {
      throw new LaunchException("the program must be java, as in -np 4 java Hello, not " + program);
    }
    while (!words.isEmpty() && !words.getFirst().equals(":")) {
      programs.add(words.remove());
    }
  }

  private void readFlag(String flag) throws IOException {
    String name = flag.replaceFirst("^--?", "");
    switch (name) {
      case "n", "np", "c" -> add(programs, "-n", valueOf(flag));
      case "H", "host", "hosts" -> add(programs, "--hosts", valueOf(flag));
      case "f" -> add(programs, "--hostfile", valueOf(flag));
      case "hostfile", "machinefile", "default-hostfile" ->
          programs.addAll(hostfile(valueOf(flag)));
      case "wdir", "wd" -> add(programs, "--wdir", valueOf(flag));
      case "x" -> add(programs, "-x", valueOf(flag));
      case "env" -> add(programs, "-x", valueOf(flag) + "=" + valueOf(flag));
      case "genv" -> add(job, "-x", valueOf(flag) + "=" + valueOf(flag));
      case "genvlist", "envlist" -> {
        for (String variable : valueOf(flag).split(",", -1)) {
          add(name.equals("envlist") ? programs : job, "-x", variable);
        }
      }
      case "configfile", "app" -> include(Path.of(valueOf(flag)));
      case "N", "npernode", "ppn" -> add(job, "-N", valueOf(flag));
      case "pernode" -> add(job, "-N", "1");
      case "bynode" -> job.addAll(mapping("node"));
      case "map-by" -> job.addAll(mapping(valueOf(flag)));
      case "bind-to" -> bindTo(valueOf(flag));
      case "bind-to-core", "bind-to-socket", "bind-to-none" -> bindTo(name.replace("bind-to-", ""));
      case "tag-output", "l", "prepend-rank" -> job.add("--tag-output");
      case "timeout" -> add(job, "--timeout", valueOf(flag));
      case "iface" -> add(job, "--interface", valueOf(flag));
      case "launcher-exec" -> add(job, "--ssh", valueOf(flag));
      case "stdin" -> sharesInput = !oneOf(flag, "0|none").equals("none");
      case "output" -> job.add("--" + oneOf(flag, "tag") + "-output");
      case "rank-by" -> oneOf(flag, "slot|core");
      case "launcher" -> oneOf(flag, "ssh|fork|slurm");
      case "mca", "gmca", "omca", "prtemca", "pmixmca" -> mca.set(valueOf(flag), valueOf(flag));
      default -> {
        if (IDLE_WITH_VALUE.contains(name)) {
          valueOf(flag);
        } else if (!IDLE.contains(name)) {
          throw unsupported(flag);
        }
      }
    }
  }

  /** In Open MPI's hostfiles, a bare host has a slot for each core. */
  static List<String> hostfile(String file) {
    return List.of("--hostfile", file, "--bare-slots=" + Host.CORES);
  }

  /** Any unit within a host fills that host's slots first. Modifiers only tune. */
  static List<String> mapping(String policy) {
    String lower = policy.toLowerCase(Locale.ROOT);
    if (lower.matches("ppr:\\d+:node(:(pe=\\d+|oversubscribe))*")) {
      return List.of("-N", lower.split(":", -1)[1]);
    }
    String unit = lower.replaceAll(":(pe=\\d+|oversubscribe|hwtcpus|corecpus)", "");
    if (!unit.matches("|node|slot|hwthread|core|l[123]cache|numa|socket|package")) {
      throw unsupported("--map-by " + policy);
    }
    return List.of("--map-by", unit.equals("node") ? "node" : "slot");
  }

  private void bindTo(String policy) {
    String unit = policy.toLowerCase(Locale.ROOT).replaceFirst(":.*", "");
    add(
        job,
        "--bind-to",
        unit.replace("package", "socket").replaceFirst("l[123]cache|board", "none"));
  }

  /** Puts a file's lines, which are a program each, in the flag's place. */
  private void include(Path file) throws IOException {
    if (!Files.isRegularFile(file)
        || Files.readString(file).matches("(?s).*-(configfile|app)\\s.*")) {
      throw new LaunchException(file + " is not a file with a program on each line");
    }
    List<String> lines =
        Files.readAllLines(file).stream()
            .map(line -> line.replaceFirst("#.*", "").strip())
            .filter(line -> !line.isEmpty())
            .toList();
    List.of(String.join(" : ", lines).split("\\s+", -1)).reversed().forEach(words::addFirst);
  }

  private String oneOf(String flag, String supported) {
    String value = valueOf(flag);
    if (!value.matches(supported)) {
      throw unsupported(flag + " " + value);
    }
    return value;
  }

  private static void add(List<String> options, String flag, String value) {
    options.addAll(List.of(flag, value));
  }
}
