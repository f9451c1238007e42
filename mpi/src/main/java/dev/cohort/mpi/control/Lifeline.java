package dev.cohort.mpi.control;

import dev.cohort.mpi.os.Headroom;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A process's lasting connection to its launcher. It carries the cause of an abort, and surveys.
 * Its end means that the launcher was killed, so the process cleans up and goes.
 */
final class Lifeline implements Runnable {
  /** A process that ends well within this time is spared the cost of its first socket. */
  private static final long YOUTH_NANOS = 500_000_000;

  private static final int DEATH_MILLIS = 300;

  private final Assignment assignment;
  private final LastWords lastWords;
  private final Headroom room = new Headroom();

  /** It goes when the launcher is killed, which shows that with no socket. */
  private final File folder;

  private final Semaphore spoilHeard = new Semaphore(0);
  private final Thread watcher = new Thread(this, "cohort-lifeline");
  private volatile @Nullable Function<Boolean, String> status;
  private @Nullable PmiSocket channel;

  private Lifeline(Assignment assignment) {
    this.assignment = assignment;
    lastWords = new LastWords(assignment.rank());
    folder = assignment.folder().toFile();
  }

  static Lifeline start(Assignment assignment) {
    var lifeline = new Lifeline(assignment);
    lifeline.watcher.setDaemon(true);
    lifeline.watcher.start();
    return lifeline;
  }

  private synchronized PmiSocket channel() throws IOException {
    if (channel == null) {
      channel = connect();
      channel.send(PmiMessage.of("lifeline"));
      LockSupport.unpark(watcher);
    }
    return channel;
  }

  /** Opens a connection to the launcher, and says whose it is. */
  PmiSocket connect() {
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
  Error abort(int status, Throwable cause) {
    try {
      System.out.flush();
      System.err.flush();
      Failure failure = Failure.of(assignment.rank(), status, cause);
      channel()
          .send(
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

  void spoil(int status) {
    try {
      channel().send(PmiMessage.of("spoil").with("exitcode", status));
      // The launcher must have read it before it sees this process exit.
      spoilHeard.acquireUninterruptibly();
    } catch (IOException e) {
      throw abandon();
    }
  }

  @Override
  public void run() {
    do {
      LockSupport.parkNanos(YOUTH_NANOS);
      if (!folder.exists()) {
        throw abandon();
      }
    } while (!room.isThere());
    try {
      PmiSocket launcher = channel();
      launcher.pollRarely();
      while (true) {
        try {
          answer(launcher.receive());
        } catch (OutOfMemoryError e) {
          // The program will meet it too. This thread must stay, to notice the launcher's end.
          LockSupport.parkNanos(100_000_000);
        }
      }
    } catch (IOException e) {
      throw abandon();
    } catch (Error e) {
      lastWords.haltAfter(e); // A rank with no lifeline could outlive its launcher.
    }
  }

  void onSurvey(Function<Boolean, String> status) {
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
    channel()
        .send(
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
