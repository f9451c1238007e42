package dev.cohort.launcher.trace;

import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Outcome;
import dev.cohort.mpi.trace.Recorder;
import dev.cohort.mpi.trace.Recording;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Collects the recordings of a job's ranks, and writes them to one file. */
public final class Trace {
  /** The JVM option that has a rank record. */
  public static final String OPTION = "-D" + Recorder.PROPERTY + "=true";

  private static final int PATIENCE_SECONDS = 120;

  private final Path file;
  private final String title;
  private final CountDownLatch written = new CountDownLatch(1);
  private final boolean isPage;
  private final Map<Integer, List<byte[]>> arriving = new TreeMap<>();
  private final TreeMap<Integer, List<byte[]>> whole = new TreeMap<>();

  /** Checks now that the file can be written, and not after a long job. */
  public Trace(Path file, String title) {
    this.title = title;
    this.file = file;
    String name = file.toString().toLowerCase(Locale.ROOT);
    isPage = name.endsWith(".html");
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (!isPage && !name.endsWith(".json")) {
      throw new LaunchException("the trace's name must end in .html or .json: " + file);
    }
    if (!Files.isDirectory(folder)) {
      throw new LaunchException("there is no folder " + folder + " for the trace");
    }
    if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
      String why = Files.isDirectory(file) ? "it is a folder" : "you may not write there";
      throw new LaunchException("cannot write the trace " + file + ": " + why);
    }
  }

  /** Takes a piece from {@link Recording#export}. */
  public synchronized void add(int rank, byte[] piece) {
    if (piece.length == 0 && arriving.containsKey(rank)) {
      whole.put(rank, arriving.remove(rank));
    } else {
      arriving.computeIfAbsent(rank, _ -> new ArrayList<>()).add(piece);
    }
  }

  /** Writes the file, and returns the job's outcome, which is a failure if that cannot be done. */
  public Outcome write(Outcome job) {
    try {
      write(job.status() == 0 || !job.message().isEmpty() ? job.message() : "The job was ended.");
      return job;
    } catch (IOException | OutOfMemoryError e) {
      String why = "cannot write the trace " + file + ": " + e;
      return new Outcome(
          job.status() == 0 ? 1 : job.status(),
          job.culprit(),
          job.message().isEmpty() ? why : job.message() + System.lineSeparator() + why);
    } finally {
      written.countDown();
    }
  }

  /** Keeps a JVM that is exiting, as it does after Ctrl-C, until the file is there. */
  public void awaitWritten() throws InterruptedException {
    boolean _ = written.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  private synchronized void write(String failure) throws IOException {
    Timeline timeline = new Timeline();
    while (!whole.isEmpty()) {
      Map.Entry<Integer, List<byte[]>> next = whole.pollFirstEntry();
      timeline.add(next.getKey(), new Recording(next.getValue()));
    }
    timeline.link();
    try (OutputStream out = Files.newOutputStream(file)) {
      if (isPage) {
        new Page(timeline, title, failure).write(out);
      } else {
        ChromeTrace.write(timeline, title, out);
      }
    }
  }
}
