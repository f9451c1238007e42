package dev.cohort.cli;

import dev.cohort.launcher.LaunchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Open MPI's {@code --mca} settings. Most tune its components, and so mean nothing here. */
final class McaParameters {
  /** The launcher reads this one from the environment itself, with the rest of its kind. */
  private static final String HOSTFILE = "orte_default_hostfile";

  private static final int FIRST_PORT = 1024;
  private static final int LAST_PORT = 65_535;

  private final Map<String, String> values = new HashMap<>();

  /** Starts with the settings in an environment, which flags override. */
  McaParameters(Map<String, String> environment) {
    environment.forEach(
        (name, value) -> {
          if (name.matches("(OMPI|PRTE)_MCA_.+")) {
            set(name.replaceFirst("...._MCA_", ""), value);
          }
        });
    values.remove(HOSTFILE);
  }

  void set(String name, String value) {
    values.put(name, value);
  }

  /** Returns the options of {@code cohort run} for the whole job. */
  List<String> options() {
    List<String> options = new ArrayList<>();
    add(options, "--interface", interfaces());
    add(options, "--ports", ports());
    String agent = first("plm_rsh_agent", "plm_ssh_agent", "orte_rsh_agent");
    // Alternatives follow a colon.
    add(options, "--ssh", agent == null ? null : agent.split(" :", -1)[0]);
    String policy = first("rmaps_base_mapping_policy", "rmaps_default_mapping_policy");
    if (policy != null) {
      options.addAll(Mpirun.mapping(policy));
    }
    String variables = first("mca_base_env_list");
    for (String variable : variables == null ? new String[0] : variables.split(";", -1)) {
      add(options, "-x", variable);
    }
    return options;
  }

  /** Returns the options for a job whose flags name no hosts. */
  List<String> hostfile() {
    String file = values.get(HOSTFILE);
    return file == null ? List.of() : Mpirun.hostfile(file);
  }

  private @Nullable String interfaces() {
    String included = first("btl_tcp_if_include", "oob_tcp_if_include", "prte_if_include");
    String excluded = first("btl_tcp_if_exclude", "oob_tcp_if_exclude", "prte_if_exclude");
    return included != null || excluded == null ? included : "^" + excluded.replace(",", ",^");
  }

  private @Nullable String ports() {
    if (first("btl_tcp_port_min_v4", "btl_tcp_port_range_v4") == null) {
      return first("oob_tcp_dynamic_ipv4_ports", "oob_tcp_static_ipv4_ports");
    }
    int low = number("btl_tcp_port_min_v4", FIRST_PORT);
    return low + "-" + Math.min(low + number("btl_tcp_port_range_v4", LAST_PORT) - 1, LAST_PORT);
  }

  private int number(String name, int usual) {
    String value = values.getOrDefault(name, Integer.toString(usual));
    if (!value.matches("[0-9]{1,5}")) {
      throw new LaunchException(
          "--mca " + name + " " + value + " is not a number of a port's size");
    }
    return Integer.parseInt(value);
  }

  private @Nullable String first(String... names) {
    for (String name : names) {
      if (!values.getOrDefault(name, "").isEmpty()) {
        return values.get(name);
      }
    }
    return null;
  }

  private static void add(List<String> options, String flag, @Nullable String value) {
    if (value != null) {
      options.addAll(List.of(flag, value));
    }
  }
}
