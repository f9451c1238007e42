package dev.cohort.launcher.remote;

import dev.cohort.launcher.Host;
import dev.cohort.launcher.LaunchException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the launcher knows of Slurm: the allocation around it, and how to reach a node of it. */
public final class Slurm {
  private Slurm() {}

  /** Returns the nodes of the allocation, if there is one, each with a slot for each task. */
  public static List<Host> allocation(Map<String, String> environment) {
    String list = environment.get("SLURM_JOB_NODELIST");
    if (list == null || !environment.containsKey("SLURM_JOB_ID")) {
      return List.of();
    }
    List<String> names = list.matches("[\\w.-]+") ? List.of(list) : expand(list);
    List<Integer> slots = Collections.nCopies(names.size(), 1);
    // Inside a step, the tasks are the step's, which may have fewer nodes.
    for (String variable : List.of("SLURM_JOB_CPUS_PER_NODE", "SLURM_TASKS_PER_NODE")) {
      List<Integer> counts = counts(environment.getOrDefault(variable, ""));
      slots = counts.size() == names.size() ? counts : slots;
    }
    List<Host> hosts = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      hosts.add(new Host(names.get(i), slots.get(i)));
    }
    return hosts;
  }

  /** Tells whether srun has started this process as a task, whose share is on this node alone. */
  public static boolean isTask(Map<String, String> environment) {
    return environment.containsKey("SLURM_STEP_ID") && !environment.containsKey("SLURM_PTY_PORT");
  }

  /** Tells whether this process is a batch script on a node, and has all the job's CPUs there. */
  static boolean isScriptOn(Host node, Map<String, String> environment) {
    return node.name().equals(environment.get("SLURMD_NODENAME"))
        && !environment.containsKey("SLURM_STEP_ID");
  }

  /** Returns the command that starts a shell with all that the allocation has on a node. */
  static List<String> shellOn(Host node) {
    return List.of(
        "srun",
        "--nodes=1",
        "--ntasks=1",
        "--nodelist=" + node.name(),
        "--mpi=none",
        "--overlap",
        "--whole",
        "--cpu-bind=none",
        "--distribution=block",
        "--export=ALL",
        "--input=all",
        "--quiet",
        "--job-name=cohort",
        "/bin/sh");
  }

  /** Removes the variables that would have srun alter or divert the shell's output. */
  static void keepStreamsPlain(Map<String, String> environment) {
    List.of("SLURM_LABELIO", "SLURM_UNBUFFEREDIO", "SLURM_STDOUTMODE", "SLURM_STDERRMODE")
        .forEach(environment::remove);
  }

  /** Reads counts such as {@code 4(x2),1}. */
  static List<Integer> counts(String list) {
    List<Integer> counts = new ArrayList<>();
    Matcher run = Pattern.compile("([0-9]{1,9})(?:\\(x([0-9]{1,6})\\))?").matcher(list);
    while (run.find()) {
      int times = run.group(2) == null ? 1 : Integer.parseInt(run.group(2));
      counts.addAll(Collections.nCopies(times, Integer.valueOf(run.group(1))));
    }
    return counts;
  }

  private static List<String> expand(String list) {
    try {
      Process scontrol =
          new ProcessBuilder("scontrol", "show", "hostnames", list)
              .redirectErrorStream(true)
              .start();
      try (BufferedReader reader = scontrol.inputReader()) {
        List<String> lines = reader.readAllLines();
        if (scontrol.onExit().join().exitValue() != 0) {
          throw new IOException(String.join(" ", lines));
        }
        return lines;
      }
    } catch (IOException e) {
      throw new LaunchException("cannot list Slurm's nodes " + list + ": " + e.getMessage(), e);
    }
  }
}
