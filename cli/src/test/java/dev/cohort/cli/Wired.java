package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Two hosts, left and right, whose network a test lays out itself. They are namespaces with no
 * route to anywhere else, and go with the test's commands. The launcher reaches the right one
 * through a pipe, so only the ranks use that network.
 */
final class Wired {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  private static final String LIFE =
      "hostname $0; mount -t tmpfs tmpfs /dev/shm; mount -t sysfs sysfs /sys;"
          + " ip link set lo up; echo up; exec cat";

  private final CommandFixture test;
  private final long[] holders = new long[2];

  Wired(CommandFixture test) throws IOException {
    this.test = test;
    for (int host : new int[] {LEFT, RIGHT}) {
      String name = host == LEFT ? "left" : "right";
      Run holder = test.start(List.of("unshare", "-num", "sh", "-ec", LIFE, name)).reading();
      holder.await(name, () -> holder.out().contains("up"));
      holders[host] = holder.process.pid();
    }
  }

  /** Joins the hosts by a cable, and gives its ends addresses. In these, # is the host, 1 or 2. */
  void cable(String name, String address) throws Exception {
    on(LEFT, "ip link add " + name + " type veth peer name " + name + " netns " + holders[RIGHT]);
    onBoth(configure(name, address));
  }

  /** Gives each host a bridge that leads nowhere. */
  void bridge(String name, String address) throws Exception {
    onBoth(
        "ip link add %1$s type bridge; ip link add %1$sv type veth peer name %1$sw;".formatted(name)
            + "ip link set %1$sv master %1$s up; ip link set %1$sw up;".formatted(name)
            + configure(name, address));
  }

  private static String configure(String name, String address) {
    return "ip link set %1$s addrgenmode none up; ip address add %2$s dev %1$s %3$s"
        .formatted(name, address, address.contains(":") ? "nodad" : "");
  }

  /** Makes an interface report a speed. */
  void speed(String name, int megabits) throws Exception {
    Path file = test.write("speed-" + megabits, megabits + "\n");
    onBoth("mount --bind " + file + " /sys/class/net/" + name + "/speed");
  }

  /** Makes a cable drop every packet, in silence. */
  void cut(String name, String address) throws Exception {
    for (int host : new int[] {LEFT, RIGHT}) {
      String other = address.replace("#", "" + (2 - host));
      on(host, "ip neigh replace " + other + " dev " + name + " lladdr 02:00:00:00:00:00");
    }
  }

  /** Starts {@code cohort run} on the left host. */
  Run run(String options, Class<?> program, String... arguments) throws IOException {
    Path ssh = test.write("ssh-" + holders[RIGHT], "exec " + String.join(" ", enter(RIGHT, "sh")));
    assertThat(ssh.toFile().setExecutable(true)).isTrue();
    List<String> command = enter(LEFT, "env", "COHORT_TMPDIR=", "HOME=" + home());
    command.addAll(CommandFixture.runCommand("--ssh " + ssh + " " + options, program, arguments));
    return test.start(command).reading();
  }

  private Path home() throws IOException {
    return Files.createDirectories(test.work.resolve("home"));
  }

  private void onBoth(String script) throws Exception {
    on(LEFT, script.replace("#", "1"));
    on(RIGHT, script.replace("#", "2"));
  }

  private void on(int host, String script) throws Exception {
    test.start(enter(host, "sh", "-ec", script)).reading().quietLines();
  }

  private List<String> enter(int host, String... command) {
    String target = "--target=" + holders[host];
    List<String> words = new ArrayList<>(List.of("nsenter", target, "-n", "-u", "-m"));
    words.add("--wdns=" + test.work);
    words.addAll(List.of(command));
    return words;
  }
}
