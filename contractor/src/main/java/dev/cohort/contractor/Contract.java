package dev.cohort.contractor;

import dev.cohort.contractor.execution.Execution;
import dev.cohort.contractor.execution.Services;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Session;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job as its coordinator, its manager and its workers see it. Any thread may use it. */
public final class Contract {
  private static @Nullable Contract current;

  private final Terms terms;
  private final Services services = new Services();
  private final Session session = new Session(Home.fromEnvironment());
  private @Nullable String servicesOption;
  private boolean hasWorkers;

  private Contract(Terms terms) {
    this.terms = terms;
  }

  /**
   * Returns this process's job.
   *
   * @throws ContractorException if the program was not submitted
   */
  public static synchronized Contract current() {
    try {
      current = current == null ? new Contract(Terms.ofThisProcess()) : current;
      return current;
    } catch (IOException e) {
      throw failure("read the job's terms", e);
    }
  }

  /** Returns the job's id. */
  public String id() {
    return terms.id();
  }

  /** Returns how many processors it has. */
  public int processors() {
    return terms.processors();
  }

  /** Returns what the client gave as its input, which may be nothing. */
  public byte[] input() {
    try {
      return terms.input().isEmpty() ? new byte[0] : Files.readAllBytes(Path.of(terms.input()));
    } catch (IOException e) {
      throw failure("read the job's input", e);
    }
  }

  /** Sets what the client gets if the job succeeds: at most 16 MiB. The last call counts. */
  public void result(byte[] value) {
    try {
      terms.write(Terms.RESULT, Request.checked(value, "a result"));
    } catch (IOException e) {
      throw failure("store the job's result", e);
    }
  }

  /** Returns the job's own pool. */
  public Pool pool() {
    return pool(id());
  }

  /**
   * Returns a pool by its address. A job's id or {@link Pool#WELL_KNOWN} alone is looked for on the
   * node on which this job waited.
   */
  public Pool pool(String address) {
    return new Pool(session, address, terms.keeper(), terms.ssh(), id() + "@" + terms.keeper());
  }

  /** In the coordinator, offers a service. Each call of it runs on a thread of its own. */
  public void serve(String name, UnaryOperator<byte[]> service) {
    services.offer(name, service);
  }

  /**
   * In a worker or the manager, calls a service of the coordinator's.
   *
   * @throws ContractorException if there is no such service, or it throws
   */
  public byte[] call(String name, byte[] argument) {
    try {
      return services.call(name, argument);
    } catch (IOException e) {
      throw failure("reach the coordinator", e);
    }
  }

  /**
   * In the coordinator, starts the workers, or their manager if they have one. The future completes
   * when they have ended, and they may then be started again. If they fail, so does the job.
   */
  public synchronized CompletableFuture<Void> startWorkers(String... arguments) {
    if (terms.program().coordinator().isEmpty() || !Services.inherited().isEmpty()) {
      throw new ContractorException("only a coordinator starts workers");
    }
    if (hasWorkers) {
      throw new ContractorException("the workers are running already");
    }
    try {
      servicesOption = servicesOption == null ? services.open() : servicesOption;
    } catch (IOException e) {
      throw failure("offer services", e);
    }
    hasWorkers = true;
    String option = servicesOption;
    List<String> words = List.of(arguments);
    return CompletableFuture.runAsync(() -> run(option, words), Threads::start);
  }

  /**
   * In the manager, spawns the workers, and returns the intercommunicator to them. Theirs is {@code
   * world.processes().parent()}.
   */
  public Comm spawnWorkers(Comm world, String... arguments) {
    if (terms.program().manager().isEmpty() || world.processes().parent() != null) {
      throw new ContractorException("only a manager spawns workers");
    }
    List<String> options = new ArrayList<>(Services.inherited());
    options.addAll(new Execution(terms).optionsOf(terms.program()));
    Launch workers =
        Launch.of(terms.program().workers(), terms.workers(), arguments)
            .withJvmOptions(options.toArray(String[]::new));
    return world.processes().spawn(workers, 0);
  }

  private void run(String option, List<String> arguments) {
    try {
      new Execution(terms).runCrew(option, arguments);
    } catch (IOException | InterruptedException e) {
      throw failure("run the workers", e);
    } finally {
      synchronized (this) {
        hasWorkers = false;
      }
    }
  }

  private static ContractorException failure(String what, Exception cause) {
    return new ContractorException("cannot " + what + ": " + cause, cause);
  }
}
