package dev.cohort.contractor.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Ignition;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.remote.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Slurm's commands, as a user would run them.
 *
 * @param environment that user's, which chooses the partition and the like
 */
public record Slurm(Map<String, String> environment) {
  /** What stands for the state of a job that Slurm no longer lists. */
  public static final String FORGOTTEN = "no longer listed";

  private static final String ENDED_STATES =
      "BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT";

  /** Tells whether a job in some state has ended. */
  public static boolean isOver(String state) {
    return state.equals(FORGOTTEN) || state.matches(ENDED_STATES);
  }

  /** Returns the command that would submit a job, or refuses one that no node could hold. */
  public List<String> commandFor(Order order, Function<List<String>, ContractorException> refusal) {
    for (String variable : List.of("SBATCH_CLUSTERS", "SLURM_CLUSTERS")) {
      // The job's number would be that of some other job on the cluster that questions go to.
      if (environment.containsKey(variable)) {
        throw new ContractorException(
            "jobs are followed only on Slurm's default cluster: unset " + variable);
      }
    }
    int processors = order.needs().processors();
    List<String> words = new ArrayList<>(List.of("sbatch", "--parsable", "--no-requeue"));
    words.addAll(List.of("--output=/dev/null", "--job-name=" + order.work().name()));
    words.addAll(List.of("--ntasks=" + processors, "--chdir=" + order.work().folder()));
    Map<String, Integer> nodes = forQuestions().nodes();
    if (!order.nodes().isEmpty()) {
      // Its option --nodelist asks for all the nodes, and not for any.
      Set<String> others = new TreeSet<>(nodes.keySet());
      order.nodes().forEach(others::remove);
      nodes.keySet().retainAll(order.nodes());
      if (!others.isEmpty()) {
        words.add("--exclude=" + String.join(",", others));
      }
    }
    boolean fitsOne = nodes.values().stream().anyMatch(count -> count >= processors);
    boolean maySpread =
        order.work().program().isPlain()
            && !order.work().threaded()
            && order.needs().shape() == Shape.SCATTERED;
    if (fitsOne) {
      words.add("--nodes=1");
    } else if (!maySpread || nodes.values().stream().mapToInt(n -> n).sum() < processors) {
      List<String> reasons = new ArrayList<>();
      nodes.forEach((name, count) -> reasons.add(name + " has only " + count));
      throw refusal.apply(
          reasons.isEmpty()
              ? List.of("Slurm has none of " + order.nodes())
              : reasons.stream().limit(10).toList());
    }
    return words;
  }

  /** Submits a job whose terms are in its folder, and returns Slurm's number for it. */
  public String submit(List<String> command, Terms terms) {
    String number = run(command, scriptFor(terms)).strip().split(";", -1)[0];
    if (!number.matches("[0-9]+")) {
      throw new ContractorException("sbatch gave no job's number, but: " + number);
    }
    return number;
  }

  /** Cancels a job. */
  public void cancel(String number) {
    var _ = forQuestions().run(List.of("scancel", "--quiet", number), "");
  }

  /** Returns the states of the user's jobs by their numbers, if Slurm answers. */
  public Optional<Map<String, String>> states() {
    try {
      return Optional.of(table("squeue", "--me", "--all", "--states=all", "--format=%A %T"));
    } catch (ContractorException e) {
      return Optional.empty();
    }
  }

  /** Returns it without the variables that would filter or reshape the commands' answers. */
  public Slurm forQuestions() {
    Map<String, String> few = new HashMap<>(environment);
    few.keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH", "SLURM_CONF", "SLURM_CONF_SERVER"));
    return new Slurm(few);
  }

  /** The script holds paths of Cohort's alone. All that the user wrote is in the terms. */
  private static String scriptFor(Terms terms) {
    List<String> command = Ignition.java(Batch.class.getName(), terms.folder());
    return "#!/bin/sh\n"
        + "exec >>%s 2>>%s\n".formatted(quoted(terms, Terms.OUT), quoted(terms, Terms.ERR))
        + "export %s=%s\n"
            .formatted(Home.VARIABLE, Shell.quote(Home.fromEnvironment().root().toString()))
        + "case $(locale charmap 2>&1) in UTF-8) ;; *) export LC_ALL=C.UTF-8 ;; esac\n"
        + command.stream().map(Shell::quote).collect(joining(" ", "exec ", "\n"));
  }

  private static String quoted(Terms terms, String file) {
    return Shell.quote(terms.file(file).toString());
  }

  /** Returns the nodes' numbers of processors. */
  private Map<String, Integer> nodes() {
    Map<String, Integer> nodes = new TreeMap<>();
    table("sinfo", "--Node", "--format=%N %c")
        .forEach((name, count) -> nodes.put(name, Integer.valueOf(count)));
    return nodes;
  }

  private Map<String, String> table(String... command) {
    List<String> words = new ArrayList<>(List.of(command));
    words.add("--noheader");
    Map<String, String> rows = new HashMap<>();
    run(words, "")
        .lines()
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row.length == 2)
        .forEach(row -> rows.put(row[0], row[1]));
    return rows;
  }

  private String run(List<String> words, String input) {
    // Through env, the command is found on the user's path and not on the executive's.
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of("/usr/bin/env"), words.stream()).toList());
    command.environment().putAll(environment);
    try {
      Process process = command.start();
      CompletableFuture<String> complaint =
          Threads.supply(() -> process.errorReader().lines().collect(joining("; ")));
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      } catch (IOException ignored) {
        // It has failed already, and says why.
      }
      String answer = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new ContractorException(
            "Slurm's " + words.getFirst() + " failed: " + complaint.join());
      }
      return answer;
    } catch (IOException e) {
      throw new ContractorException("cannot run " + words.getFirst() + ": " + e.getMessage(), e);
    }
  }
}
