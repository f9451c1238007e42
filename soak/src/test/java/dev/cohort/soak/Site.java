package dev.cohort.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cohort.launcher.remote.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where a job of processes runs: a folder of its own, and the namespaces that its fault needs. */
final class Site implements AutoCloseable {
  private static final String TWO_HOSTS =
      Path.of("../scripts/two-hosts").toAbsolutePath().toString();

  /** Keeps a small file system until its input ends. */
  private static final String SMALL_MEMORY =
      "mount -t tmpfs -o size=48m tmpfs \"$COHORT_TMPDIR\" && echo up && exec cat";

  /** Keeps two hosts until its input ends. */
  private static final String HOSTS = "\"$0\" up && echo up && cat; \"$0\" down";

  final Path folder = Files.createTempDirectory("soak");
  private final Path jobs = Files.createDirectory(folder.resolve("jobs"));
  private final Fault fault;
  private Process keeper;

  Site(Fault fault) throws IOException {
    this.fault = fault;
  }

  /** Makes the namespaces, or skips the run if this user may not. */
  void open() throws IOException, InterruptedException {
    if (fault == Fault.FULL_SHARED_MEMORY) {
      assumeTrue(command("unshare", "-Urm", "true").start().waitFor() == 0, "no namespaces here");
      keep("unshare", "-Urm", "sh", "-c", SMALL_MEMORY);
    } else if (fault == Fault.CUT_LINK) {
      assumeTrue(command(TWO_HOSTS, "ready").start().waitFor() == 0, "no test hosts here");
      keep("sh", "-c", HOSTS, TWO_HOSTS);
    }
  }

  private void keep(String... words) throws IOException {
    keeper = command(words).redirectErrorStream(true).start();
    assertThat(keeper.inputReader().readLine()).isEqualTo("up");
  }

  /** Returns a command that runs inside the namespaces, as the very process that it starts. */
  ProcessBuilder inside(List<String> words) {
    List<String> all = new ArrayList<>();
    if (fault == Fault.FULL_SHARED_MEMORY) {
      all.addAll(List.of("nsenter", "-U", "-m", "--preserve-credentials", "-t" + keeper.pid()));
    } else if (fault == Fault.CUT_LINK) {
      all.addAll(List.of(TWO_HOSTS, "on", "1"));
    }
    all.addAll(words);
    return command(all.toArray(String[]::new));
  }

  private ProcessBuilder command(String... words) {
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().keySet().removeIf(name -> name.matches("(SLURM|PBS|PMI).*"));
    builder.environment().put("TWO_HOSTS", folder.resolve("hosts").toString());
    builder.environment().put("COHORT_TMPDIR", fault == Fault.CUT_LINK ? "" : jobs.toString());
    return builder;
  }

  /** Runs a command to its end, and returns what it printed. */
  String call(String... words) throws IOException {
    Process process = command(words).redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  void cutLink() throws IOException {
    assertThat(call(TWO_HOSTS, "cut")).isEmpty();
  }

  /** Takes all the room in the small file system but so many pages. */
  void fillSharedMemory(int pagesLeft) throws IOException {
    Path filler = smallMemory().resolve("filler");
    long room = filler.getParent().toFile().getUsableSpace() - 4096L * pagesLeft;
    try {
      Files.write(filler, new byte[Math.clamp(room, 0, 64 << 20)]);
    } catch (IOException ignored) {
      // The job has taken some meanwhile, so it is full.
    }
  }

  private Path smallMemory() {
    return Path.of("/proc/" + keeper.pid() + "/root" + jobs);
  }

  /** Returns what is in the places where the job keeps files. */
  List<String> files() throws IOException {
    List<Path> places = new ArrayList<>();
    if (fault == Fault.CUT_LINK) {
      for (String node : List.of("node1", "node2")) {
        String sshd = Files.readString(folder.resolve("hosts/" + node + "/sshd.pid")).strip();
        places.add(Path.of("/proc", sshd, "root/dev/shm"));
      }
    } else {
      places.add(fault == Fault.FULL_SHARED_MEMORY ? smallMemory() : jobs);
    }
    return places.stream()
        .flatMap(place -> Stream.of(place.toFile().list()))
        .filter(name -> !name.equals("filler"))
        .toList();
  }

  /** Returns the job's JVMs, which all have this site's folder in their commands. */
  List<ProcessHandle> jvms() {
    return ProcessHandle.allProcesses()
        .filter(
            process -> {
              ProcessHandle.Info info = process.info();
              return info.command().orElse("").endsWith("/java")
                  && info.commandLine().orElse("").contains(folder + "/");
            })
        .toList();
  }

  @Override
  public void close() throws IOException {
    jvms().forEach(ProcessHandle::destroyForcibly);
    if (keeper != null) {
      keeper.getOutputStream().close();
      keeper.onExit().join();
    }
    Folders.remove(folder);
  }
}
