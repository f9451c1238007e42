package dev.cohort.conformance;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Port;
import dev.cohort.mpi.Program;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Separate jobs whose ranks are threads of this JVM. */
final class Jobs {
  /** What a rank does once its job has met the other. */
  interface Side {
    void run(Comm world, Comm other) throws Exception;
  }

  /** Ends a job with no word to the jobs that it has met. */
  static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private Jobs() {}

  /** Starts a job. Its future fails with whatever a rank throws, other than a {@link Crash}. */
  static CompletableFuture<Void> start(int ranks, Program program) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            Mpi.run(ranks, program);
          } catch (Crash ignored) {
            // The test is about what the other jobs make of it.
          }
        },
        task -> Thread.ofPlatform().daemon().start(task));
  }

  /** Waits for all jobs, or throws the first failure. */
  static void await(CompletableFuture<?>... jobs) throws Exception {
    var over = new CompletableFuture<Object>();
    for (CompletableFuture<?> job : jobs) {
      var _ =
          job.whenComplete(
              (_, failure) -> Optional.ofNullable(failure).ifPresent(over::completeExceptionally));
    }
    CompletableFuture.anyOf(over, CompletableFuture.allOf(jobs)).get();
  }

  /** Runs two jobs, of which the first accepts the second. Their last ranks are the roots. */
  static void connected(int servers, Side server, int clients, Side client) throws Exception {
    var name = new CompletableFuture<String>();
    await(
        start(servers, world -> server.run(world, accept(world, name))),
        start(
            clients,
            world -> client.run(world, world.processes().connect(name.get(), clients - 1))));
  }

  /** Opens a port on the last rank, tells its name, and accepts one group. */
  static Comm accept(Comm group, CompletableFuture<String> name) {
    int root = group.size() - 1;
    try (Port port = group.rank() == root ? group.processes().openLocalPort() : null) {
      if (port != null) {
        name.complete(port.name());
      }
      return group.processes().accept(port, root);
    }
  }
}
