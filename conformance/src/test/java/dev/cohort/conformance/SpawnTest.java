package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.receiveInt;
import static dev.cohort.conformance.Fixtures.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Launch;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Processes;
import dev.cohort.mpi.ValueRequest;
import dev.cohort.mpi.control.JobFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(120)
class SpawnTest {
  private static final int SPAWNS = Integer.getInteger("spawns", 6);

  @MpiTest(ranks = 2)
  void severalProgramsFormOneWorld(Comm world, @TempDir Path folder) throws IOException {
    List<Launch> programs =
        List.of(
            Launch.of(Spawned.class, 1, "describe", "two words", "$HOME").withFolder(folder),
            Launch.of(Spawned.class, 2, "describe")
                .withJvmOptions("-Dflavour=salt")
                .withEnvironment(Map.of("SPICE", "dill")));
    ValueRequest<Comm> spawning =
        world.processes().spawnMultipleAsync(world.rank() == 1 ? programs : null, 1);
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
    Comm children = spawning.value();
    if (world.rank() == 0) {
      assertThat(children.<String>receiveObject(String.class, 0, 0))
          .isEqualTo(
              "[0/3, 0, [describe, two words, $HOME], null null, " + folder.toRealPath() + "]");
      assertThat(children.<String>receiveObject(String.class, 2, 0))
          .isEqualTo("[2/3, 1, [describe], salt dill, " + Path.of("").toAbsolutePath() + "]");
      assertThat(children.<String>receiveObject(String.class, Mpi.ANY_SOURCE, 0))
          .startsWith("[1/3, 1,");
    }
    assertThat(children.merge(false).allReduce(1, Op.SUM)).isEqualTo(5);
  }

  @MpiTest(ranks = 2)
  void aSpawnThatFailsIsAnErrorOnAllRanks(Comm world) {
    Processes processes = world.processes();
    assertRefused(ErrorClass.SPAWN, () -> processes.spawn(Launch.of("no.Such", 2), 0), "no.Such");
    assertRefused(
        ErrorClass.SPAWN, () -> processes.spawn(Launch.of("Missing.java", 1), 1), "Missing.java");
    Launch quitter = Launch.of(Spawned.class, 1, "quit");
    assertRefused(
        ErrorClass.SPAWN,
        () -> processes.spawn(quitter.withTimeout(ChronoUnit.FOREVER.getDuration()), 0),
        "without starting MPI");
    Launch dawdler = Launch.of(Spawned.class, 1, "dawdle");
    assertRefused(
        ErrorClass.SPAWN,
        () -> processes.spawn(dawdler.withTimeout(Duration.ofMillis(200)), 0),
        "timeout");
    ValueRequest<Comm> spawning = processes.spawnAsync(dawdler, 0);
    spawning.cancel();
    assertThat(spawning.await().isCancelled()).isTrue();
    assertThat(
            ProcessHandle.current()
                .descendants()
                .map(child -> child.info().commandLine().orElse("")))
        .noneMatch(command -> command.endsWith("dawdle"));
  }

  @MpiTest(ranks = 1)
  void theParentHearsWhyAChildHasFailed(Comm world) {
    try (Comm child = world.processes().spawn(Launch.of(Spawned.class, 1, "throw"), 0)) {
      child.barrier();
      assertRefused(
          ErrorClass.PROC_ABORTED, () -> receiveInt(child, 0, 0), "out of bait", "Spawned.run");
    }
  }

  @MpiTest(ranks = 1)
  @EnabledOnOs(OS.LINUX)
  void aNameIsPrivateAndGoesStaleWhenItsPublisherIsKilled(Comm world) throws IOException {
    Processes processes = world.processes();
    String service = UUID.randomUUID().toString();
    try (Comm child = processes.spawn(Launch.of(Spawned.class, 1, "publish", service), 0)) {
      long pid = child.receiveObject(Long.class, 0, 0);
      String port = processes.lookUp(service);
      Path folder = JobFolder.pathFor("cohort-names-" + System.getProperty("user.name"));
      Path entry = folder.resolve(UUID.nameUUIDFromBytes(service.getBytes(UTF_8)).toString());
      assertThat(entry).hasContent(port);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
          .isEqualTo("rw-------");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
          .isEqualTo("rwx------");

      ValueRequest<Comm> queued = processes.connectAsync(port, 0);
      ProcessHandle.of(pid).orElseThrow().destroyForcibly();
      assertRefused(ErrorClass.PROC_ABORTED, child::barrier, "rank 0 of the other job is lost");
      assertRefused(ErrorClass.PORT, queued::await);
      assertRefused(ErrorClass.NAME, () -> processes.lookUp(service), service);
      assertRefused(ErrorClass.PORT, () -> processes.connect(port, 0), "closed");
      assertThat(entry).doesNotExist();
    }
  }

  @MpiTest(ranks = 1, mode = MpiTest.Mode.PROCESSES, timeoutSeconds = 600)
  @Timeout(600)
  @EnabledOnOs(OS.LINUX)
  void spawnsInARowLeakNothing(Comm world) throws Exception {
    spawnOne(world);
    Holdings before = Holdings.once(_ -> true);
    for (int i = 0; i < SPAWNS; i++) {
      spawnOne(world);
    }
    Holdings after = Holdings.once(now -> now.isWithin(before));
    IO.println("after one spawn: " + before + "\nafter " + SPAWNS + " more: " + after);
    assertThat(after.isWithin(before)).as(after + " against " + before).isTrue();
  }

  private static void spawnOne(Comm world) throws IOException {
    Comm child = world.processes().spawn(Launch.of(Spawned.class, 1, "count"), 0);
    assertThat(Holdings.sharedMappings() > 1)
        .as("has the child's memory beside the job's own")
        .isEqualTo(!Placement.forcesTcp());
    assertThat(child.allReduce(0, Op.SUM)).isOne();
    child.disconnect();
  }

  /** What a process has. Pools keep a few idle threads, and the JIT compiler a little heap. */
  private record Holdings(long threads, long descriptors, long mappings, long files, long heap) {
    /** Measures once the children have gone and a condition holds, or has had time to. */
    static Holdings once(Predicate<Holdings> condition) throws Exception {
      until(() -> ProcessHandle.current().children().findAny().isEmpty());
      Holdings now;
      int tries = 0;
      do {
        Thread.sleep(200);
        now = measure();
      } while (!condition.test(now) && ++tries < 25);
      return now;
    }

    private static Holdings measure() throws IOException {
      // The serial collector leaves some dead objects in place, except every fourth time.
      long heap = Long.MAX_VALUE;
      for (int i = 0; i < 4; i++) {
        System.gc();
        heap = Math.min(heap, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
      }
      String own = "cohort-job-" + ProcessHandle.current().pid() + "-";
      try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
          Stream<Path> folders = Files.list(JobFolder.pathFor("any").getParent())) {
        return new Holdings(
            ManagementFactory.getThreadMXBean().getThreadCount(),
            descriptors.count(),
            sharedMappings(),
            folders.filter(folder -> folder.toString().contains(own)).count(),
            heap);
      }
    }

    static long sharedMappings() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("cohort-job-"))
          .count();
    }

    boolean isWithin(Holdings before) {
      return threads <= before.threads + 4
          && descriptors <= before.descriptors
          && mappings <= before.mappings
          && files <= before.files
          && heap <= before.heap + (512 << 10);
    }
  }
}
