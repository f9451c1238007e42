package dev.cohort.launcher.remote;

import dev.cohort.launcher.host.HostJob;
import dev.cohort.launcher.host.HostPlan;
import dev.cohort.launcher.host.Orders;
import dev.cohort.launcher.host.Reports;
import dev.cohort.launcher.host.Whereabouts;
import dev.cohort.launcher.output.JobOutput;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.Task;
import dev.cohort.launcher.remote.Parcel.Label;
import dev.cohort.launcher.remote.Wire.Channel;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.JobFolder;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The JVM that runs a job's ranks on another host than the launcher's. The end of its input, or the
 * launcher's silence, ends them.
 */
public final class Agent implements Orders {
  /**
   * What the launcher says first.
   *
   * @param host this host's name in messages
   * @param plan its part of the job, with the launcher's paths
   * @param labels the parcels for those paths
   * @param silenceSeconds how long the launcher may be silent
   */
  record Briefing(String host, HostPlan plan, List<Label> labels, long silenceSeconds)
      implements Serializable {}

  private final Wire wire;
  private final Reports reports;
  private @Nullable HostJob job;
  private boolean over;

  private Agent(Wire wire) {
    this.wire = wire;
    reports = wire.caller(Reports.class);
  }

  /** Serves the launcher that is at the other end of standard input and output. */
  public static void main(String[] arguments) throws IOException {
    Wire wire = Connection.accept();
    Agent agent = new Agent(wire);
    wire.open(Orders.class, agent, RemoteSite.SILENCE);
    var _ = wire.lost().thenRun(() -> agent.end(false));
    Runtime.getRuntime().addShutdownHook(new Thread(agent::cleanUp));
    agent.serve();
    // The launcher hangs up when it has all.
    wire.lost().join();
  }

  @Override
  public synchronized void release(Map<String, String> published) {
    if (job != null) {
      job.release(published);
    }
  }

  @Override
  public synchronized void survey(int number, boolean detailed) {
    if (job != null) {
      job.survey(number, detailed);
    }
  }

  @Override
  public synchronized void show(String picture) {
    if (job != null) {
      job.show(picture);
    }
  }

  @Override
  public synchronized void end(boolean succeeded) {
    over = true;
    if (job != null) {
      job.end(succeeded);
    }
  }

  private void serve() {
    String label = "";
    try (ObjectOutputStream answers = new ObjectOutputStream(wire.flow(Channel.DIALOGUE).out())) {
      answers.writeInt(HostJob.countCores());
      try {
        ObjectInputStream words = introduce(answers);
        Briefing briefing = (Briefing) words.readObject();
        label = "on " + briefing.host() + ", ";
        wire.setPatience(Duration.ofSeconds(briefing.silenceSeconds()));
        HostPlan plan = stage(briefing, words, answers);
        if (words.readBoolean()) {
          run(plan, label);
        }
        answers.writeBoolean(true);
      } catch (IOException | ClassNotFoundException | InterruptedException e) {
        reports.fail(Reports.NOBODY, new Failure(1, label + "cannot stage the program: " + e));
      }
    } catch (IOException ignored) {
      // The launcher has gone.
    }
  }

  /** Says where this is, and keeps its mark until the launcher, having heard all hosts, replies. */
  private ObjectInputStream introduce(ObjectOutputStream answers) throws IOException {
    String name = JobFolder.newJobName();
    try (JobFolder _ = mark(name)) {
      answers.writeObject(Whereabouts.here(name));
      answers.flush();
      return Wire.objects(wire.flow(Channel.DIALOGUE).in());
    }
  }

  /** The job may yet name another place for its folders, so a failure here does not end it. */
  private static @Nullable JobFolder mark(String name) {
    try {
      return JobFolder.create(JobFolder.pathFor(name)).removedAtExit();
    } catch (MpiException e) {
      return null;
    }
  }

  /** Fetches what the cache lacks, and returns the plan with this host's paths. */
  private static HostPlan stage(
      Briefing briefing, ObjectInputStream words, ObjectOutputStream answers) throws IOException {
    List<Path> own = Executable.cohort().stream().map(Path::of).toList();
    Cache cache = new Cache(own.getFirst().resolveSibling(""), own);
    List<Label> lacking = new ArrayList<>();
    Map<String, List<String>> entries = new HashMap<>();
    for (Label label : briefing.labels()) {
      boolean lacks = cache.lacks(label);
      answers.writeBoolean(lacks);
      if (lacks) {
        lacking.add(label);
      }
      entries.put(label.path(), cache.entriesFor(label));
    }
    answers.flush();
    for (Label label : lacking) {
      cache.add(label, words);
    }
    // A job may run for longer than the cache keeps what is unused.
    var _ =
        Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
            .scheduleWithFixedDelay(cache::tidy, 0, 1, TimeUnit.DAYS);
    List<Task> tasks = new ArrayList<>();
    for (Task task : briefing.plan().tasks()) {
      tasks.add(
          task.withProgram(
              task.program().withEntries(entry -> entries.getOrDefault(entry, List.of(entry)))));
    }
    return briefing.plan().withTasks(tasks);
  }

  /** Runs the ranks, and returns once their output is on its way. */
  private void run(HostPlan plan, String label) throws IOException, InterruptedException {
    try (OutputStream out = wire.flow(Channel.OUTPUT).out();
        OutputStream err = wire.flow(Channel.ERROR).out()) {
      JobOutput output = new JobOutput(out, err, plan.tagOutput(), _ -> end(false));
      HostJob started = new HostJob(label, reports, output, wire.flow(Channel.INPUT).in());
      synchronized (this) {
        if (!over) {
          job = started;
          started.start(plan);
        }
      }
      started.awaitEnd();
      output.drain();
    }
  }

  /** Ends the ranks when a signal ends this JVM. */
  private void cleanUp() {
    HostJob running;
    synchronized (this) {
      end(false);
      running = job;
    }
    if (running != null) {
      running.awaitEnd();
    }
  }
}
