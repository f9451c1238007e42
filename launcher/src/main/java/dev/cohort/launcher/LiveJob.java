package dev.cohort.launcher;

import dev.cohort.launcher.host.Reports;
import dev.cohort.mpi.control.JobFolder;
import dev.cohort.mpi.control.PmiMessage;
import dev.cohort.mpi.control.PmiSocket;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A running job of this user whose launcher, or one of whose ranks, is on this host.
 *
 * @param id a short name, which is the same on all its hosts
 * @param ranks the number of its ranks on all hosts
 * @param started when it came to this host
 * @param programs what it runs
 * @param folder its folder on this host
 */
public record LiveJob(String id, int ranks, Instant started, String programs, Path folder) {
  private static final int ID_LENGTH = 6;
  private static final int PATIENCE_SECONDS = 10;

  /** Returns all of them, the oldest first. */
  public static List<LiveJob> all() {
    List<LiveJob> jobs = new ArrayList<>();
    for (Path folder : JobFolder.live()) {
      try {
        Path file = JobFolder.aboutIn(folder);
        PmiMessage about = new PmiMessage(Files.readString(file));
        String name = about.word("job");
        jobs.add(
            new LiveJob(
                name.substring(name.length() - ID_LENGTH),
                about.number("size"),
                Files.getLastModifiedTime(file).toInstant(),
                about.text("programs"),
                folder));
      } catch (IOException ignored) {
        // It has just ended, or has no launcher of ours.
      }
    }
    jobs.sort(Comparator.comparing(LiveJob::started));
    return jobs;
  }

  /** Returns what each rank is doing or waiting for, in lines for a person to read. */
  public String inspect() throws InterruptedException {
    FutureTask<String> question = new FutureTask<>(this::ask);
    Thread.ofPlatform().daemon().start(question);
    try {
      return question.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new LaunchException("the job " + id + " has ended", e);
    } catch (TimeoutException e) {
      throw new LaunchException("the launcher of " + id + " does not answer; it may be stopped", e);
    } finally {
      question.cancel(true);
    }
  }

  private String ask() throws IOException {
    var address = UnixDomainSocketAddress.of(JobFolder.socketIn(folder));
    try (PmiSocket launcher = new PmiSocket(SocketChannel.open(address))) {
      launcher.send(PmiMessage.of("hello").with("rank", Reports.NOBODY));
      launcher.send(PmiMessage.of("inspect"));
      return launcher.receive().text("picture");
    }
  }
}
