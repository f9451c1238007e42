package dev.cohort.launcher.output;

import dev.cohort.mpi.control.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The standard output and error of all ranks of a job. */
public final class JobOutput {
  /** What a starting JVM prints, and has no option to keep quiet about. */
  private static final List<String> JVM_NOTICES =
      List.of(
          "WARNING: Using incubator modules: ",
          "Picked up JAVA_TOOL_OPTIONS: ",
          "Picked up _JAVA_OPTIONS: ",
          "NOTE: Picked up JDK_JAVA_OPTIONS: ");

  private static final long SILENCE_MILLIS = 250;

  private final Destination out;
  private final Destination err;
  private final boolean tagged;
  private final Consumer<IOException> onBrokenOutput;
  private final Map<Pump, Thread> pumps = new ConcurrentHashMap<>();

  /** Merges into two streams, and reports when one of them cannot be written. */
  public JobOutput(
      OutputStream out, OutputStream err, boolean tagged, Consumer<IOException> onBrokenOutput) {
    Object lock = new Object();
    this.out = new Destination(out, lock);
    this.err = err.equals(out) ? this.out : new Destination(err, lock);
    this.tagged = tagged;
    this.onBrokenOutput = onBrokenOutput;
  }

  /** Tells whether a line is one that a starting JVM prints though nothing is wrong. */
  public static boolean isJvmNotice(String line) {
    return JVM_NOTICES.stream().anyMatch(line::startsWith);
  }

  /**
   * Starts to carry a rank's output.
   *
   * @param prompts whether it has input to prompt for; else its lines can wait for their ends
   */
  public void attach(int rank, boolean prompts, InputStream stdout, InputStream stderr) {
    String tag = tagged ? "[" + rank + "] " : "";
    start(new Pump(stdout, out, tag, prompts, List.of(), onBrokenOutput));
    start(new Pump(stderr, err, tag, prompts, JVM_NOTICES, onBrokenOutput));
  }

  /** Starts to carry the output of another host, which has merged and tagged that of its ranks. */
  public void attachHost(boolean prompts, InputStream stdout, InputStream stderr) {
    start(new Pump(stdout, out, "", prompts, List.of(), onBrokenOutput));
    start(new Pump(stderr, err, "", prompts, List.of(), onBrokenOutput));
  }

  /**
   * Waits until all that the ranks wrote before they ended is delivered, however slow the reader.
   * It does not wait for a silent pipe, which a process that a rank started may keep open.
   */
  public void drain() throws InterruptedException {
    Map<Pump, Long> before = Map.of();
    while (true) {
      Map<Pump, Long> now = new LinkedHashMap<>();
      Thread unfinished = null;
      for (Map.Entry<Pump, Thread> entry : pumps.entrySet()) {
        if (entry.getValue().isAlive()) {
          now.put(entry.getKey(), entry.getKey().currentRead());
          unfinished = entry.getValue();
        }
      }
      if (unfinished == null || (now.equals(before) && !now.containsValue(-1L))) {
        return;
      }
      before = now;
      unfinished.join(SILENCE_MILLIS);
    }
  }

  /** Prints a message of the launcher's own among the ranks' errors. */
  public void say(String message) throws InterruptedException {
    byte[] line = new Failure(1, message).report().getBytes(System.err.charset());
    try {
      err.write(this, new byte[0], line, line.length, false);
    } catch (IOException e) {
      onBrokenOutput.accept(e);
    }
  }

  /** Ends an open line on standard error, so that a message can follow. */
  public void endErrorLine() {
    endLine(err);
  }

  /** Ends an open line on standard output, so that another job's lines can follow. */
  public void endOutputLine() {
    endLine(out);
  }

  private void endLine(Destination destination) {
    try {
      destination.breakLine();
    } catch (IOException e) {
      onBrokenOutput.accept(e);
    }
  }

  private void start(Pump pump) {
    pumps.put(pump, Thread.ofPlatform().daemon().name("cohort-output").start(pump));
  }
}
