package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cohort.contractor.Client;
import dev.cohort.contractor.Event;
import dev.cohort.contractor.Job;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.JobRecord.State;
import dev.cohort.contractor.Submission;
import dev.cohort.contractor.wire.Home;
import dev.cohort.launcher.host.Core;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Contractors on one machine, through the commands and the Java client. */
@EnabledOnOs(OS.LINUX)
class ContractorTest extends CommandFixture {
  /** The tests share an executive, which is slow to start. */
  @TempDir static Path state;

  @TempDir static Path launches;

  private Home home;
  private Client client;

  @BeforeEach
  void openClient() {
    environment.put("COHORT_TMPDIR", launches.toString());
    use(state);
  }

  @AfterEach
  void emptyTheQueue() {
    if (home.root().equals(state)) {
      for (JobRecord job : client.jobs()) {
        client.job(job.id()).cancel();
        client.forget(List.of(client.job(job.id()).ended().join()));
      }
    } else {
      client.stopExecutive();
    }
    client.close();
    assertThat(launches).isEmptyDirectory();
  }

  @AfterAll
  static void stopExecutive() {
    try (Client last = Client.open(state)) {
      last.stopExecutive();
    }
  }

  @Test
  void aJobThatSbatchWouldSendToAnotherClusterIsRefused() throws Exception {
    write("Main.java", "void main() {}");
    environment.put("SLURM_CLUSTERS", "other");
    assertThat(cohort("submit", "--slurm", "Main.java").failure(1))
        .contains("default cluster: unset SLURM_CLUSTERS");
    assertThat(client.jobs()).isEmpty();
  }

  @Test
  void theFirstSubmitStartsAnExecutiveWhichLeavesWhenIdle() throws Exception {
    use(work.resolve("own"));
    environment.put("COHORT_IDLE_SECONDS", "1");
    write("Main.java", "void main(String[] words) { IO.println(words[0]); System.exit(7); }");
    Run run = cohort("submit", "--wait", "Main.java", "ü $x --wait");
    assertThat(run.failure(7)).startsWith("cohort: job ");
    assertThat(run.out()).isEqualTo("ü $x --wait\n");

    ProcessHandle executive = executive();
    for (Path own : List.of(home.own(), home.own().resolve("socket"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
          .endsWith("------");
    }
    run.await("the executive to leave", () -> Run.isGone(executive));

    JsonNode job =
        new ObjectMapper().readTree(String.join("", cohort("jobs", "--json").quietLines())).get(0);
    assertThat(job.get("status").asInt()).isEqualTo(7);
    assertThat(job.get("history").findValuesAsText("event"))
        .containsExactly("queued", "started", "ended");
  }

  @Test
  void jobsShareTheProcessorsAndWaitTheirTurn() throws Exception {
    declare(3);
    assertThat(cohort("submit", "-n", "4", "Main").failure(1))
        .contains("needs 4 processors", "has only 3");
    Path header =
        write("four/contractor.toml", "workers = 'Main'\nprocessors = 4\nnodes = ['localhost']");
    assertThatThrownBy(() -> client.submit(Submission.of(header.toString())))
        .hasMessageContaining("toml, line 2 and line 3: no node can hold");
    assertThatThrownBy(() -> client.submit(Submission.of(header.toString()).processors(5)))
        .hasMessageContaining("toml, line 3: no node can hold");
    Job first = gated("first", 1);
    Job second = gated("second", 1);
    Job large = gated("large", 3);
    Job small = gated("small", 1);
    assertThat(List.of(first, second))
        .map(ContractorTest::processorsOf)
        .containsExactly(List.of(0), List.of(1));
    assertThat(List.of(large, small)).allMatch(job -> job.record().state() == State.QUEUED);

    assertThatThrownBy(() -> client.forget(List.of(first.record())))
        .hasMessageContaining("has not ended");

    ProcessHandle worker = cohort("logs", "-f", first.id()).awaitProcesses("first").getFirst();
    cohort("cancel", large.id(), first.id()).quietLines();
    assertThat(Run.isGone(worker)).isTrue();
    release("second", second);
    release("small", small);
    assertThat(work.resolve("large.ran")).doesNotExist();
    assertThat(cohort("jobs").quietLines())
        .map(line -> line.split(" +", -1)[1])
        .containsExactly("STATE", "cancelled", "done", "cancelled", "done");
    assertThat(cohort("jobs", "--timeline").quietLines().subList(1, 4))
        .map(line -> line.replaceAll("^\\S+ +|[ .]", "").replaceAll("(.)\\1+", "$1"))
        .containsExactly("0A", "1B", "2C");

    cohort("forget", second.id(), large.id()).quietLines();
    assertThat(client.jobs()).map(JobRecord::id).containsExactly(first.id(), small.id());
    assertThat(home.job(second.id())).doesNotExist();
    assertThat(home.job(small.id())).isNotEmptyDirectory();
  }

  @Test
  void workersAreBoundToTheirJobsProcessors() throws Exception {
    List<Core> cores = Core.available();
    assumeTrue(cores.size() >= 2);
    declare(2);
    for (Job job : List.of(gated("0", 1), gated("1", 1))) {
      int index = cores.stream().map(Core::number).toList().indexOf(processorsOf(job).getFirst());
      long pid = cohort("logs", "-f", job.id()).awaitProcesses("" + index).getFirst().pid();
      assertThat(Files.readAllLines(Path.of("/proc/" + pid + "/status")))
          .contains("Cpus_allowed_list:\t" + cores.get(index).threads());
    }
  }

  @Test
  void theProgramsAndOptionsOfRunMeanTheSame() throws Exception {
    declare(8);
    write(
        "Team.java",
        """
        class Team {
          public static void main(String[] words) {
            //omp parallel
            {
              System.out.println(dev.cohort.omp.Omp.getThreadNum());
            }
          }
        }
        """);
    write("input", "typed\n");
    String reader = " -cp %s %s".formatted(PROGRAMS, Contractors.Reader.class.getName());
    Run parts =
        submit(
            "--input input --tag-output -x A=a"
                + reader
                + " 1 : -n 1 Team.java : -n 1 -x A=b"
                + reader
                + " 2");
    Run nodes = submit("--omp -n 2 --threads 2 Team.java");
    Job late =
        client.submit(
            Submission.of(Contractors.Gated.class, "late")
                .folder(work)
                .timeout(Duration.ofMillis(1)));
    Run team = submit("--omp -n 2 -x OMP_NUM_THREADS=3 Team.java");

    assertThat(linesOf(parts)).containsExactlyInAnyOrder("[0] 1 a typed", "[1] 0", "[2] 2 b null");
    assertThat(linesOf(nodes)).containsExactlyInAnyOrder("0", "1", "2", "3");
    assertThat(linesOf(team)).containsExactlyInAnyOrder("0", "1", "2");
    assertThat(late.ended().get().status()).isEqualTo(124);
    assertThat(client.jobs()).map(JobRecord::processors).containsExactlyInAnyOrder(3, 4, 1, 2);
  }

  @Test
  void afterKill9ARunningJobHasFailedAndAWaitingOneRunsOnce() throws Exception {
    declare(1);
    Job running = gated("running", 1);
    Job waiting = gated("waiting", 1);
    waiting.pool().send("notes", "kept");
    Run follower = cohort("logs", "-f", running.id());
    ProcessHandle worker = follower.awaitProcesses("running").getFirst();
    executive().destroyForcibly();

    assertThat(follower.failure(1)).contains("died while the job ran");
    follower.await("the worker to die", () -> Run.isGone(worker));
    assertThat(waiting.pool().receive("notes").text()).isEqualTo("kept");
    release("waiting", waiting);
    assertThat(work.resolve("running.ran")).hasContent("ran");
    assertThat(work.resolve("waiting.ran")).hasContent("ran");
  }

  @Test
  void anInstalledContractorWithAllRolesIsAProcedure() throws Exception {
    declare(2);
    write(home.contractors() + "/shouter/contractor.toml", Contractors.SHOUTER);
    assertThat(client.call(Submission.installed("shouter").input("hi".getBytes(UTF_8))).get())
        .asString(UTF_8)
        .isEqualTo("0HI1HI");
    assertThatThrownBy(client.call(Submission.installed("absent"))::get)
        .hasMessageContaining("has no contractor");
    write("bad/contractor.toml", "workers = 'Main'\nprocessors = many\n");
    assertThat(cohort("submit", "bad").failure(1)).contains("contractor.toml, line 2: ");
  }

  @Test
  void aJobOutlivesItsClientAndTakesItsPoolAndProcessesWithIt() throws Exception {
    declare(1);
    Job job;
    try (Client first = Client.open(home.root())) {
      job = client.job(first.submit(Submission.of(Contractors.Obedient.class)).id());
    }
    long pid = Long.parseLong(job.pool().receive("out").text());
    ProcessHandle child = ProcessHandle.of(pid).orElseThrow();
    job.pool().send("in", "3");
    assertThatThrownBy(job.result()::get).hasMessageContaining("ended with status 3");
    assertThatThrownBy(() -> job.pool().receive("out"))
        .hasMessageContaining("has gone with its job");
    Run follower = cohort("logs", "-f", job.id());
    assertThat(follower.failure(3)).contains("exited with status 3");
    follower.await("the job's child to die", () -> Run.isGone(child));
  }

  @Test
  void aBadFileIsRefusedBeforeAnythingIsQueued() throws Exception {
    use(work.resolve("own"));
    Run input = cohort("submit", "--input", "absent", "Main");
    Run result = cohort("submit", "--result", "absent/result", "Main");
    assertThat(input.failure(1)).startsWith("cohort: cannot read the input absent (");
    assertThat(result.failure(1)).contains("cannot write the result to absent/result");
    assertThat(home.root()).doesNotExist();
  }

  private void use(Path root) {
    home = Home.at(root);
    client = Client.open(root);
    environment.put("COHORT_HOME", root.toString());
  }

  /** The command starts an executive whose ranks have a cache. */
  private void declare(int processors) throws Exception {
    if (Files.exists(home.own().resolve("socket"))) {
      client.startExecutive(processors);
    } else {
      assertThat(cohort("executive", "start", "--processors", "" + processors).quietLines())
          .hasSize(2);
    }
  }

  private Run submit(String words) throws IOException {
    return cohort(("submit --wait " + words).split(" ", -1));
  }

  private static List<String> linesOf(Run run) throws Exception {
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().lines().toList();
  }

  private Job gated(String name, int processors) {
    return client.submit(
        Submission.of(Contractors.Gated.class, name).processors(processors).folder(work));
  }

  private void release(String name, Job job) throws Exception {
    write(name + ".go", "");
    JobRecord last = job.ended().get();
    assertThat(last.state()).as(last.message()).isEqualTo(State.DONE);
  }

  private ProcessHandle executive() throws IOException {
    return ProcessHandle.of(Long.parseLong(Files.readString(home.lock()).strip())).orElseThrow();
  }

  private static List<Integer> processorsOf(Job job) {
    return job.record().last(Event.Kind.STARTED).orElseThrow().processors();
  }
}
