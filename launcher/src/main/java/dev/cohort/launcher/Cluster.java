package dev.cohort.launcher;

import dev.cohort.launcher.remote.Shell;
import dev.cohort.launcher.remote.Slurm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The hosts of a job, and how they are reached.
 *
 * @param hosts the hosts for the programs that name none; if it is empty, this host
 * @param ssh the shell command that runs a command on a host, as {@code ssh} does
 * @param allocation the nodes of the Slurm allocation, which {@code srun} reaches instead
 * @param patience how long to try again when ssh cannot reach a host
 */
public record Cluster(List<Host> hosts, String ssh, List<Host> allocation, Duration patience) {
  /** The command that reaches hosts unless the user names another. */
  public static final String SSH = "ssh -T -o ConnectTimeout=20";

  /** This host, with plain ssh for the programs that name others. */
  public static final Cluster LOCAL = new Cluster(List.of(), SSH, List.of(), Duration.ZERO);

  /** The Kubeflow MPI Operator starts the launcher without waiting for the workers. */
  private static final Duration OPERATORS_PATIENCE = Duration.ofMinutes(2);

  /** The variables of one MPI: its hostfile, ssh's arguments, and the slots of a bare host. */
  private record Dialect(String hostfile, String sshArguments, String slots, int usualSlots) {}

  private static final List<Dialect> DIALECTS =
      List.of(
          new Dialect("PBS_NODEFILE", "", "", 1),
          new Dialect(
              "OMPI_MCA_orte_default_hostfile",
              "OMPI_MCA_plm_rsh_args",
              "OMPI_MCA_orte_set_default_slots",
              Host.CORES),
          new Dialect("HYDRA_HOST_FILE", "HYDRA_LAUNCH_EXTRA_ARGS", "", 1),
          new Dialect(
              "I_MPI_HYDRA_HOST_FILE",
              "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS",
              "I_MPI_PERHOST",
              1));

  /** Copies the lists. */
  public Cluster {
    hosts = List.copyOf(hosts);
    allocation = List.copyOf(allocation);
  }

  /**
   * Returns the cluster that an environment describes: a Slurm allocation, a PBS job, or the
   * workers of the Kubeflow MPI Operator. With none of them it is {@link #LOCAL}.
   */
  public static Cluster of(Map<String, String> environment) {
    Cluster cluster = reachedFrom(environment);
    if (!cluster.allocation.isEmpty()) {
      return Slurm.isTask(environment) ? cluster : cluster.withHosts(cluster.allocation);
    }
    for (Dialect dialect : DIALECTS) {
      String file = environment.getOrDefault(dialect.hostfile, "");
      if (!file.isEmpty()) {
        String slots = environment.getOrDefault(dialect.slots, "");
        int bare = slots.matches("[1-9][0-9]{0,8}") ? Integer.parseInt(slots) : dialect.usualSlots;
        return cluster.withHosts(Hosts.read(Path.of(file), bare));
      }
    }
    return cluster;
  }

  /** Returns a cluster with no hosts yet, which reaches them as an environment says. */
  public static Cluster reachedFrom(Map<String, String> environment) {
    StringBuilder ssh = new StringBuilder(SSH);
    boolean hasOperator = environment.containsKey("K_MPI_JOB_ROLE");
    for (Dialect dialect : DIALECTS) {
      String arguments = environment.getOrDefault(dialect.sshArguments, "").strip();
      if (!arguments.isEmpty()) {
        hasOperator |= arguments.contains("ConnectionAttempts");
        for (String word : arguments.split("\\s+", -1)) {
          ssh.append(' ').append(Shell.quote(word));
        }
      }
    }
    Duration patience = hasOperator ? OPERATORS_PATIENCE : Duration.ZERO;
    return new Cluster(List.of(), ssh.toString(), Slurm.allocation(environment), patience);
  }

  /** Returns this cluster with other hosts. */
  public Cluster withHosts(List<Host> others) {
    return new Cluster(others, ssh, allocation, patience);
  }

  /** Returns this cluster with a command that reaches all hosts, even those of an allocation. */
  public Cluster withSsh(String command) {
    return new Cluster(hosts, command, List.of(), patience);
  }
}
