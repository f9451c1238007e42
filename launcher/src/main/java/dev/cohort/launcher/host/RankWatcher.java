package dev.cohort.launcher.host;

import static java.util.stream.Collectors.joining;

import dev.cohort.launcher.output.JobOutput;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.control.Logbook;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Follows one rank's process from its start to its exit. Its output waits in the pipes until its
 * JVM is up, so that an option that every JVM refuses gives one message.
 */
record RankWatcher(
    int rank,
    Process process,
    Logbook logbook,
    boolean readsInput,
    boolean debugged,
    String label,
    Reports reports,
    JobOutput output)
    implements Runnable {
  /** A JVM that waits for a debugger, or logs its start, must be heard before it is up. */
  private static final long PATIENCE_MILLIS = 1000;

  private static final long POLL_MILLIS = 20;
  private static final long LONGEST_POLL_MILLIS = 1000;
  private static final int LONGEST_PREAMBLE = 1 << 20;
  private static final String LISTENING = "Listening for transport dt_socket at address:";

  /** The statuses after SIGINT, SIGKILL and SIGTERM. */
  private static final Set<Integer> ENDED = Set.of(130, 137, 143);

  private static final List<String> SAYS_NOTHING =
      List.of(
          "Error: Could not create the Java", "Error: A fatal exception", "Error occurred during");

  @Override
  public void run() {
    try {
      if (debugged) {
        announceDebugger();
      }
      awaitStart();
      if (diedAtStart(Set.of(1))) {
        reports.fail(rank, new Failure(1, label + "java cannot start: " + complaint()));
      } else {
        // A JVM that is ended before it is up complains of that, or repeats another's complaint.
        if (!diedAtStart(ENDED)) {
          output.attach(rank, readsInput, process.getInputStream(), process.getErrorStream());
        }
        follow();
      }
    } catch (IOException e) {
      reports.fail(rank, new Failure(1, label + "cannot follow rank " + rank + ": " + e));
    } catch (InterruptedException e) {
      reports.fail(Reports.NOBODY, new Failure(1, label + "the launcher was interrupted"));
    }
  }

  /** Reports what the rank notes, and then its exit. */
  private void follow() throws IOException, InterruptedException {
    boolean chosen = false;
    boolean exited = false;
    for (long pause = POLL_MILLIS; !exited; pause = Math.min(2 * pause, LONGEST_POLL_MILLIS)) {
      exited = process.waitFor(pause, TimeUnit.MILLISECONDS);
      for (Logbook.Entry entry : logbook.takeNew()) {
        switch (entry) {
          case STARTED -> reports.started(rank);
          case BEGUN -> reports.begin(rank);
          case FINISHED -> reports.finish(rank);
          case EXITING -> chosen = true;
        }
      }
    }
    reports.exit(rank, process.exitValue(), chosen);
  }

  /** Learns the port from the JVM's own line, which is left in the output. */
  private void announceDebugger() throws InterruptedException {
    InputStream stdout = process.getInputStream();
    stdout.mark(LONGEST_PREAMBLE);
    StringBuilder text = new StringBuilder();
    try {
      for (int next = stdout.read();
          next >= 0 && text.length() < LONGEST_PREAMBLE - 1;
          next = stdout.read()) {
        text.append((char) next);
        int at = next == '\n' ? text.indexOf(LISTENING) : -1;
        if (at >= 0) {
          String port = text.substring(at + LISTENING.length()).strip();
          output.say(
              "rank %d waits for a debugger at 127.0.0.1:%s on %s"
                  .formatted(rank, port, HostName.get()));
          break;
        }
      }
      stdout.reset();
    } catch (IOException ignored) {
      // The JVM has died, and its exit will say so.
    }
  }

  private void awaitStart() throws InterruptedException {
    long waited = 0;
    while (waited < PATIENCE_MILLIS
        && logbook.isEmpty()
        && !process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      // A JVM on a busy machine is slow to start, but while it is silent nothing is held up.
      waited += hasOutput() ? POLL_MILLIS : 0;
    }
  }

  private boolean diedAtStart(Set<Integer> statuses) {
    return !process.isAlive() && statuses.contains(process.exitValue()) && logbook.isEmpty();
  }

  private boolean hasOutput() {
    try {
      return process.getInputStream().available() + process.getErrorStream().available() > 0;
    } catch (IOException closed) {
      return true;
    }
  }

  private String complaint() {
    return Stream.concat(process.errorReader().lines(), process.inputReader().lines())
        .filter(line -> !JobOutput.isJvmNotice(line))
        .filter(line -> SAYS_NOTHING.stream().noneMatch(line::startsWith))
        .collect(joining(System.lineSeparator()))
        .strip();
  }
}
