package dev.cohort.mpi.control;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A process's second connection to its launcher, which lasts as long as the process. It carries the
 * cause of an abort, and surveys. Its end means that the launcher was killed, so the process cleans
 * up and goes.
 */
final class Lifeline implements Runnable, Supervisor {
  private static final int DEATH_MILLIS = 300;

  private static @Nullable Lifeline ofThisProcess;

  private final Assignment assignment;
  private final PmiSocket channel;
  private final LastWords lastWords;
  private final Semaphore spoilHeard = new Semaphore(0);
  private volatile @Nullable Function<Boolean, String> status;

  private Lifeline(Assignment assignment) {
    this.assignment = assignment;
    lastWords = new LastWords(assignment.rank());
    channel = connectPmi();
    try {
      // The answer ensures that the launcher takes no exit of the program for a JVM's failed start.
      channel.send(PmiMessage.of("started"));
      channel.receive();
    } catch (IOException e) {
      throw abandon();
    }
  }

  /** Returns this process's lifeline, and opens it if need be. */
  static synchronized Lifeline of(Assignment assignment) {
    if (ofThisProcess == null) {
      ofThisProcess = new Lifeline(assignment);
      Thread watcher = new Thread(ofThisProcess, "cohort-lifeline");
      watcher.setDaemon(true);
      watcher.start();
    }
    return ofThisProcess;
  }

  /** Opens a connection to the launcher, and says whose it is. */
  PmiSocket connectPmi() {
    try {
      PmiSocket connection = PmiSocket.connect(JobFolder.socketIn(assignment.folder()));
      connection.send(PmiMessage.of("hello").with("rank", assignment.rank()));
      return connection;
    } catch (IOException e) {
      System.err.println("cohort: rank " + assignment.rank() + " cannot reach its launcher: " + e);
      throw abandon();
    }
  }

  /** Asks the launcher to end the job, and waits for it to end this process. It never returns. */
  @Override
  public Error abort(int status, Throwable cause) {
    try {
      System.out.flush();
      System.err.flush();
      Failure failure = Failure.of(assignment.rank(), status, cause);
      channel.send(
          PmiMessage.of("abort")
              .with("exitcode", failure.status())
              .withText("message", failure.message()));
    } catch (IOException e) {
      throw abandon();
    } catch (RuntimeException | Error e) {
      lastWords.haltAfter(e);
    }
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  @Override
  public void finish(PmiClient pmi) {
    pmi.finish();
  }

  /** Gives the job an exit status for the case that it otherwise succeeds. */
  void spoil(int status) {
    try {
      channel.send(PmiMessage.of("spoil").with("exitcode", status));
      // The launcher must have read it before it sees this process exit.
      spoilHeard.acquireUninterruptibly();
    } catch (IOException e) {
      throw abandon();
    }
  }

  @Override
  public void run() {
    try {
      channel.pollRarely();
      while (true) {
        try {
          answer(channel.receive());
        } catch (OutOfMemoryError e) {
          // The program will meet it too. This thread must stay, to notice the launcher's end.
          LockSupport.parkNanos(100_000_000);
        }
      }
    } catch (IOException e) {
      throw abandon();
    }
  }

  @Override
  public void onSurvey(Function<Boolean, String> status) {
    this.status = status;
  }

  private void answer(PmiMessage message) throws IOException {
    if (!message.command().equals("survey")) {
      spoilHeard.release();
      return;
    }
    Function<Boolean, String> asked = status;
    String text = "";
    try {
      text = asked == null ? "" : asked.apply(Boolean.valueOf(message.word("detailed")));
    } catch (RuntimeException | Error ignored) {
      // A rank that cannot say what it is doing counts as busy.
    }
    channel.send(
        PmiMessage.of("answer").with("survey", message.word("number")).withText("text", text));
  }

  /** Does what the launcher no longer can. It never returns. */
  private Error abandon() {
    try {
      JobFolder.remove(assignment.folder());
      List<ProcessHandle> offspring = ProcessHandle.current().descendants().toList();
      offspring.forEach(ProcessHandle::destroyForcibly);
      // Some may be the ranks of spawned jobs, whose folders can go once they have died.
      for (int i = 0;
          i < DEATH_MILLIS && offspring.stream().anyMatch(ProcessHandle::isAlive);
          i++) {
        LockSupport.parkNanos(1_000_000);
      }
      JobFolder.removeOwnAndAbandoned();
    } finally {
      Runtime.getRuntime().halt(1);
    }
    return new AssertionError("halt returned");
  }
}
