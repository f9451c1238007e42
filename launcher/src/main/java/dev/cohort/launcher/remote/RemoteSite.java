package dev.cohort.launcher.remote;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.host.HostJob;
import dev.cohort.launcher.host.HostPlan;
import dev.cohort.launcher.host.Orders;
import dev.cohort.launcher.host.Reports;
import dev.cohort.launcher.host.Site;
import dev.cohort.launcher.host.Whereabouts;
import dev.cohort.launcher.output.JobOutput;
import dev.cohort.launcher.program.Task;
import dev.cohort.launcher.remote.Wire.Channel;
import dev.cohort.mpi.control.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The launcher's end of the connection to another host. {@link Agent} is the other. */
public final class RemoteSite implements Site {
  /** How long either end may be silent. */
  static final Duration SILENCE = Duration.ofSeconds(20);

  /** A launcher that is a rank stops for its program's garbage collections. */
  private static final Duration RANKS_SILENCE = Duration.ofMinutes(10);

  /** A person may have a password to type, and Slurm a prolog to run. */
  private static final Duration SLOW_LOGIN = Duration.ofMinutes(2);

  private final Host host;
  private final Cluster cluster;
  private final Baggage baggage;
  private final Reports reports;
  private final InputStream input;
  private final JobOutput output;
  private final boolean inRank;
  private final CompletableFuture<Integer> cores = new CompletableFuture<>();
  private final CompletableFuture<Whereabouts> whereabouts = new CompletableFuture<>();
  private final CompletableFuture<Optional<HostPlan>> plan = new CompletableFuture<>();
  private final CompletableFuture<Boolean> gone = new CompletableFuture<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private @Nullable Connection connection;
  private @Nullable Orders agent;

  /**
   * Starts nothing yet.
   *
   * @param inRank whether this JVM runs a user's program too
   */
  public RemoteSite(
      Host host,
      Cluster cluster,
      Baggage baggage,
      Reports reports,
      InputStream input,
      JobOutput output,
      boolean inRank) {
    this.host = host;
    this.cluster = cluster;
    this.baggage = baggage;
    this.reports = reports;
    this.input = input;
    this.output = output;
    this.inRank = inRank;
  }

  /** Begins to connect to the host. */
  public void connect() {
    Thread.ofPlatform().daemon().name("cohort-" + host.name()).start(this::run);
  }

  @Override
  public Future<Integer> cores() {
    return cores;
  }

  @Override
  public Future<Whereabouts> whereabouts() {
    return whereabouts;
  }

  @Override
  public void start(HostPlan plan) {
    this.plan.complete(Optional.of(plan));
  }

  @Override
  public synchronized void release(Map<String, String> published) {
    if (agent != null) {
      agent.release(published);
    }
  }

  @Override
  public synchronized void survey(int number, boolean detailed) {
    if (agent != null) {
      agent.survey(number, detailed);
    }
  }

  @Override
  public synchronized void show(String picture) {
    if (agent != null) {
      agent.show(picture);
    }
  }

  @Override
  public synchronized void end(boolean succeeded) {
    over.countDown();
    plan.complete(Optional.empty());
    if (agent != null) {
      agent.end(succeeded);
    } else if (connection != null) {
      connection.abandon();
    }
  }

  @Override
  public void awaitEnd() {
    gone.join();
  }

  private void run() {
    try {
      long start = System.nanoTime();
      while (!attempt(System.nanoTime() - start < cluster.patience().toNanos())) {
        if (over.await(1, TimeUnit.SECONDS)) {
          break;
        }
      }
    } catch (IOException e) {
      fail("cannot start on " + host.name() + ": " + e.getMessage());
    } catch (InterruptedException | RuntimeException | Error e) {
      fail("cannot start on " + host.name() + ": " + e);
    } finally {
      gone.complete(true);
    }
  }

  /** Connects, and serves the job to its end. Returns false if it should be tried again. */
  @SuppressWarnings("SystemConsoleNull") // Java 25 has no console without a terminal.
  private boolean attempt(boolean mayRepeat) throws IOException {
    Connection opened;
    synchronized (this) {
      if (over.getCount() == 0) {
        return true;
      }
      opened = new Connection(Shell.on(host, cluster));
      connection = opened;
    }
    boolean inOrder = false;
    try {
      boolean slow = System.console() != null || Shell.isAllocated(host, cluster);
      Duration limit = slow ? SLOW_LOGIN : Connection.LOGIN;
      inOrder = serve(opened, opened.start(Agent.class, baggage.cohort(), limit));
      return true;
    } catch (IOException e) {
      if (mayRepeat && opened.wasUnreachable()) {
        return false;
      }
      throw e;
    } finally {
      opened.close(inOrder);
    }
  }

  /** Returns whether the agent has ended in good order. */
  private boolean serve(Connection opened, Wire wire) throws IOException {
    wire.open(Reports.class, reports, SILENCE);
    try {
      Flow dialogue = wire.flow(Channel.DIALOGUE);
      ObjectInputStream answers = Wire.objects(dialogue.in());
      cores.complete(answers.readInt());
      whereabouts.complete((Whereabouts) answers.readObject());
      HostPlan planned = plan.join().orElse(null);
      if (planned == null) {
        return false;
      }
      var words = new ObjectOutputStream(new BufferedOutputStream(dialogue.out(), 1 << 16));
      stage(planned, words, answers);
      synchronized (this) {
        if (over.getCount() == 0) {
          return false;
        }
        agent = wire.caller(Orders.class);
      }
      boolean reads = planned.readsInput();
      output.attachHost(reads, wire.flow(Channel.OUTPUT).in(), wire.flow(Channel.ERROR).in());
      if (reads) {
        HostJob.relay(input, wire.flow(Channel.INPUT).out());
      }
      words.writeBoolean(true);
      words.flush();
      return answers.readBoolean();
    } catch (IOException e) {
      String cause = wire.lost().getNow(null);
      if (cause == null) {
        throw e;
      }
      fail("lost the host " + host.name() + ": " + (cause.isEmpty() ? opened.whyEnded() : cause));
      return false;
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    } finally {
      wire.close();
    }
  }

  /** Sends the plan, and the parcels that the host turns out to lack. */
  private void stage(HostPlan planned, ObjectOutputStream words, ObjectInputStream answers)
      throws IOException {
    Map<String, Parcel> parcels = new LinkedHashMap<>();
    List<Task> tasks = new ArrayList<>();
    for (Task task : planned.tasks()) {
      tasks.add(task.withProgram(baggage.pack(task.program(), parcels)));
    }
    List<Parcel.Label> labels = parcels.values().stream().map(Parcel::label).toList();
    Duration silence = inRank ? RANKS_SILENCE : SILENCE;
    words.writeObject(
        new Agent.Briefing(host.name(), planned.withTasks(tasks), labels, silence.toSeconds()));
    words.flush();
    List<Parcel> lacking = new ArrayList<>();
    for (Parcel parcel : parcels.values()) {
      if (answers.readBoolean()) {
        lacking.add(parcel);
      }
    }
    baggage.delivery.send(lacking, words);
  }

  /** A host that is lost once the job is over has done its work, or has been given up. */
  private void fail(String message) {
    if (over.getCount() > 0) {
      reports.fail(Reports.NOBODY, new Failure(1, message));
    }
  }
}
