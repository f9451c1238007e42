package dev.cohort.contractor.slurm;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.execution.Execution;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.queue.Machine;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.contractor.wire.Home;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.host.Allotment;
import dev.cohort.launcher.host.Core;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a contractor inside a batch job, and leaves notes of its start and end in its folder. */
public final class Batch {
  private static final String CLAIM = "claim";
  private static final String STARTED = "started";
  private static final String ENDED = "ended";
  private static final String FORBIDDEN = "forbidden";

  /** The note of an end. */
  public record End(Instant time, int status, String message) {}

  private Batch() {}

  /** Takes the job's folder. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[0]);
    String number = System.getenv().getOrDefault("SLURM_JOB_ID", "");
    if (!claim(folder, number)) {
      System.exit(1);
    }
    Terms terms = Terms.readFrom(folder);
    Cluster cluster = Cluster.of(System.getenv());
    List<Integer> processors = List.of();
    if (cluster.hosts().size() <= 1) {
      // Ranks are bound only if the job can use no more cores than it has asked for.
      List<Core> cores = Core.available();
      boolean isConfined = cores.size() == terms.processors();
      processors = isConfined ? cores.stream().map(Core::number).toList() : List.of();
      String threads = isConfined ? new Machine(cores).allot(processors).threads() : "";
      int among = Math.max(cores.size(), terms.processors());
      terms = terms.with(new Allotment(terms.processors(), among, threads));
      cluster = Cluster.LOCAL;
    }
    String detail = "in Slurm's job " + number;
    Event start = new Event(Instant.now(), Event.Kind.STARTED, Home.hostName(), processors, detail);
    terms.write(STARTED, Codec.encode(start));
    End end = run(terms, cluster);
    // If Slurm has ended the job, it knows the reason.
    if (end.status == 0 || !Execution.isExiting()) {
      terms.write(ENDED, Codec.encode(end));
    }
    System.exit(end.status);
  }

  /** Returns the note of a job's start, if it has left one. */
  public static @Nullable Event startIn(Path folder) {
    return read(folder.resolve(STARTED), Event.class);
  }

  /** Returns the note of its end. */
  public static @Nullable End endIn(Path folder) {
    return read(folder.resolve(ENDED), End.class);
  }

  /** Keeps a job from ever starting or, if it is too late for that, returns Slurm's number. */
  public static @Nullable String forbidStart(Path folder) throws IOException {
    String holder =
        claim(folder, FORBIDDEN)
            ? FORBIDDEN
            : Files.readSymbolicLink(folder.resolve(CLAIM)).toString();
    return holder.equals(FORBIDDEN) ? null : holder;
  }

  private static End run(Terms terms, Cluster cluster) throws InterruptedException {
    try {
      Outcome outcome =
          new Execution(terms).run(cluster, Map.of(), Optional.empty(), System.out, System.err);
      return new End(Instant.now(), outcome.status(), outcome.message());
    } catch (IOException | LaunchException e) {
      return new End(Instant.now(), 1, String.valueOf(e.getMessage()));
    }
  }

  /** A link is made whole or not at all, even on a network file system, and only once. */
  private static boolean claim(Path folder, String holder) throws IOException {
    try {
      Files.createSymbolicLink(folder.resolve(CLAIM), Path.of(holder));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private static <T extends Record> @Nullable T read(Path file, Class<T> type) {
    try {
      return Files.exists(file) ? Codec.decode(type, Files.readAllBytes(file)) : null;
    } catch (IOException notYet) {
      return null;
    }
  }
}
