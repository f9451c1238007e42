package dev.cohort.launcher.program;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The ahead-of-time cache from which ranks start, if the {@code cohort} script has made one. A
 * cache serves only class paths that begin with its own, so the program that it records is here.
 */
public final class RankCache {
  /** The property that names the cache. */
  public static final String PROPERTY = "cohort.rank.cache";

  /** Other options may make a JVM reject the cache, and then it starts slower than with none. */
  private static final List<String> HARMLESS_OPTIONS =
      List.of("-D", "-ea", "-da", "-Xms", "-Xmx", "-Xmn", "-Xss");

  /** Enough for the JDK to specialise the method handles on the way of a message. */
  private static final int STEPS = 200;

  private RankCache() {}

  /** Returns the options that use the cache, or none if it may not fit the user's options. */
  static List<String> options(List<String> chosen) {
    String cache = System.getProperty(PROPERTY);
    if (cache == null
        || !Files.exists(Path.of(cache))
        || !chosen.stream().allMatch(o -> HARMLESS_OPTIONS.stream().anyMatch(o::startsWith))) {
      return List.of();
    }
    // The property serves the jobs that the ranks spawn.
    return List.of(
        "-XX:AOTCache=" + cache,
        "-Xlog:aot*=off,cds*=off",
        // Relocating the cache would give each rank its own copy of every page.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:ArchiveRelocationMode=0",
        "-D" + PROPERTY + "=" + cache);
  }

  /** Does what most programs do, as a process and then on threads, which gives it a peer. */
  static void main(String[] unused) {
    Mpi.run(RankCache::rehearse);
    Mpi.run(2, RankCache::rehearse);
  }

  private static void rehearse(Comm world) throws InterruptedException {
    int next = (world.rank() + 1) % world.size();
    for (int length : new int[] {1, 100_000}) {
      Request arrival = world.async().receive(Buf.of(new double[length]), Mpi.ANY_SOURCE, 0);
      world.send(Buf.of(new double[length]), next, 0);
      arrival.await();
      world.broadcast(Buf.of(new int[length]), 0);
    }
    for (int step = 0; step < STEPS; step++) {
      world.send(Buf.of(new double[1]), next, 0);
      world.receive(Buf.of(new double[1]), next, 0);
      world.allReduce(1.0, Op.SUM);
    }
    if (world.rank() == 1) {
      // Only a rank that is no longer young links its system calls.
      Thread.sleep(Duration.ofMillis(500));
    }
    world.barrier();
    IO.println("%d %.1f".formatted(world.allReduce(1, Op.SUM), world.reduce(1.0, Op.SUM, 0)));
  }
}
