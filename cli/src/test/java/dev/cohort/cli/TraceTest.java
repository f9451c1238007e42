package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real jobs with {@code --trace}, and under the Flight Recorder. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its stand-in for ssh needs a POSIX shell")
class TraceTest extends CommandFixture {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String EVENT = "dev.cohort.Call";

  private Run run(String options, Class<?> program, String... arguments) throws IOException {
    useOwnCache();
    script("bin/ssh", AgentTest.ANOTHER_HOST);
    return start(runCommand(options, program, arguments)).reading();
  }

  private static List<JsonNode> select(JsonNode array, Predicate<JsonNode> condition) {
    return array.valueStream().filter(condition).toList();
  }

  private static boolean has(JsonNode node, String field, String value) {
    return node.path(field).asText().equals(value);
  }

  private JsonNode chromeEvents() throws IOException {
    return JSON.readTree(work.resolve("run.json").toFile()).get("traceEvents");
  }

  private JsonNode pageTotals() throws IOException {
    String page = Files.readString(work.resolve("run.html"));
    return JSON.readTree(page.substring(page.indexOf("{\"title\"")));
  }

  /** Returns the slice to which a viewer binds the end of a flow. */
  private static JsonNode sliceAt(JsonNode events, JsonNode end) {
    long time = nanos(end, "ts");
    List<JsonNode> slices =
        select(
            events,
            slice ->
                has(slice, "ph", "X")
                    && slice.get("tid").equals(end.get("tid"))
                    && nanos(slice, "ts") <= time
                    && time <= nanos(slice, "ts") + nanos(slice, "dur"));
    assertThat(slices).as("the slices around " + end).isNotEmpty();
    return slices.getLast();
  }

  private static long nanos(JsonNode event, String field) {
    return Math.round(event.get(field).asDouble() * 1000);
  }

  @Test
  void eachArrowJoinsTheSendAndTheReceiveThatMatchedOnAnyHost() throws Exception {
    String options = "-H localhost:2,far --interface lo --trace run.json";
    run(options, TracePrograms.Wildcards.class).quietLines();
    JsonNode events = chromeEvents();
    List<String> arrows = new ArrayList<>();
    List<JsonNode> ends = new ArrayList<>(select(events, event -> has(event, "ph", "f")));
    ends.sort((a, b) -> Long.compare(nanos(a, "ts"), nanos(b, "ts")));
    for (JsonNode end : ends) {
      JsonNode start =
          select(events, e -> has(e, "ph", "s") && e.get("id").equals(end.get("id"))).getFirst();
      assertThat(nanos(start, "ts")).isLessThan(nanos(end, "ts"));
      JsonNode send = sliceAt(events, start);
      JsonNode receive = sliceAt(events, end);
      if (has(end, "name", "message")) {
        assertThat(receive.get("name").asText()).isEqualTo("receive");
        assertThat(receive.at("/args/peer").asText()).isEqualTo("any");
        assertThat(receive.at("/args/site").asText()).startsWith("TracePrograms.java:");
        assertThat(receive.at("/args/comm").asText()).isEqualTo("a \"name\"\n");
        // A first message over TCP leaves once there is a connection, which may be in a later call.
        if (send.at("/args/tag").isInt() && start.get("pid").asInt() == 200) {
          assertThat(send.at("/args/tag")).isEqualTo(receive.at("/args/tag"));
        }
        arrows.add((start.get("pid").asInt() / 100 - 1) + ":" + receive.at("/args/tag"));
      }
    }
    assertThat(arrows)
        .containsExactly("2:22", "1:12", "1:11", "2:21", "1:11", "2:21", "2:20", "1:10");
  }

  @ParameterizedTest
  @CsvSource({
    "halts, -n 2, 3, rank 1 exited with status 3",
    "deadlocks, -n 2, 1, deadlock",
    "sleeps, '-H localhost,far --interface lo', 143, The job was ended."
  })
  void aJobThatEndsBadlyLeavesAPage(String how, String where, int status, String why)
      throws Exception {
    Run run = run(where + " --trace run.html", TracePrograms.Ends.class, how);
    if (how.equals("sleeps")) {
      run.await("the last line", () -> run.out().contains("asleep"));
      // The launcher takes this as it takes Ctrl-C, which a test in the background cannot send.
      run.process.toHandle().destroy();
    }
    run.failure(status);
    JsonNode job = pageTotals();
    assertThat(job.get("failure").asText()).contains(why);
    assertThat(job.get("ranks")).hasSize(2);
    assertThat(select(job.get("sites"), site -> has(site, "call", "sendReceive"))).hasSize(1);
    assertThat(bytes(job, 0, false)).isBetween(100_000L, 101_000L);
    assertThat(bytes(job, 1, false)).isBetween(300_000L, 301_000L);
    assertThat(bytes(job, 0, true)).isBetween(500_000L, 501_000L);
  }

  private static long bytes(JsonNode job, int from, boolean collective) {
    return select(
            job.get("matrix"),
            cell -> has(cell, "from", "" + from) && has(cell, "collective", "" + collective))
        .stream()
        .mapToLong(cell -> cell.get("bytes").asLong())
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"openmpi, barrier", "mpj, Barrier"})
  void aFacadesCallHasTheUsersLine(String api, String barrier) throws Exception {
    write(
        "Old.java",
        """
        import mpi.*;
        void main(String[] args) throws Exception {
          MPI.Init(args);
          MPI.COMM_WORLD.%s();
          MPI.Finalize();
        }
        """
            .formatted(barrier));
    cohort("run", "--api", api, "-n", "2", "--trace", "run.json", "Old.java").quietLines();
    assertThat(select(chromeEvents(), event -> has(event, "name", "barrier")))
        .extracting(event -> event.at("/args/site").asText())
        .containsExactly("Old.java:4", "Old.java:4");
  }

  @ParameterizedTest
  @CsvSource({"run.txt, must end in .html or .json", "none/run.html, there is no folder"})
  void aFileThatWillNotDoIsRefusedBeforeTheJob(String file, String why) throws Exception {
    Run run = run("-n 1 --trace " + file, TracePrograms.Goes.class);
    assertThat(run.failure(1)).contains(why);
    assertThat(run.out()).isEmpty();
  }

  private static List<RecordedEvent> callsIn(Path file) throws IOException {
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> event.getEventType().getName().equals(EVENT))
        .toList();
  }

  @Test
  void callsAreFlightRecorderEventsBesideTheUsersInterceptor() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    try (Recording recording = new Recording()) {
      recording.enable(EVENT);
      recording.start();
      Mpi.run(
          2,
          world -> {
            world.intercept(
                (call, proceed) -> {
                  seen.add(call.name());
                  proceed.run();
                });
            world.broadcast(Buf.of(new int[3]), 1);
            world.intercept(null);
          });
      recording.dump(work.resolve("run.jfr"));
    }
    assertThat(seen).containsExactly("broadcast", "broadcast");
    assertThat(callsIn(work.resolve("run.jfr")))
        .extracting(
            e ->
                "%s %s %s %s"
                    .formatted(
                        e.getInt("rank"),
                        e.getString("call"),
                        e.getInt("peer") == 1,
                        e.getLong("bytes")))
        .containsExactlyInAnyOrder(
            "0 broadcast true 12",
            "1 broadcast true 12",
            "0 finalize false 0",
            "1 finalize false 0");
  }

  @Test
  void nothingIsLoadedUntilARecordingStartsAndThatSeesCalls() throws Exception {
    Run run = run("-n 1 -Xlog:class+load:file=loaded", TracePrograms.Goes.class);
    String rank = "" + run.awaitProcesses("rank").getFirst().pid();
    assertThat(Files.readString(work.resolve("loaded")))
        .contains("dev.cohort.mpi.Rank ")
        .doesNotContain("jdk.jfr", "dev.cohort.mpi.trace", "dev.cohort.mpi.Tracing");
    List<String> jcmd = List.of(jdkTool("jcmd"), rank, "JFR.start", "settings=none");
    start(join(jcmd, "+" + EVENT + "#enabled=true", "filename=run.jfr")).reading().quietLines();
    run.await("the rank to notice", () -> read("loaded").contains("dev.cohort.mpi.Interception$1"));
    write("stop", "");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(callsIn(work.resolve("run.jfr")))
        .anyMatch(e -> e.getString("call").equals("finalize"));
  }

  private String read(String name) {
    try {
      return Files.readString(work.resolve(name));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
