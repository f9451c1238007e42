package dev.cohort.contractor.executive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.NodeStatus;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Ignition;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The executive's life: it takes the host's lock, listens, and leaves when idle or stopped. */
public final class Executive {
  private static final String IDLE_VARIABLE = "COHORT_IDLE_SECONDS";
  private static final long USUAL_IDLE_SECONDS = 60;

  /** After a stop, it was started only to answer a question. */
  private static final long HELD_IDLE_SECONDS = 2;

  private static final long TICK_MILLIS = 200;
  private static final long LOCK_MILLIS = 30_000;

  private final Home home;
  private final Database database;
  private final Hub hub;
  private final Set<Line> lines = ConcurrentHashMap.newKeySet();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final long idleSeconds = idleSeconds();
  private volatile long lastUse = System.nanoTime();

  private Executive(Home home) throws IOException {
    this.home = home;
    Files.createDirectories(home.depot().root());
    unpackSqliteIn(Files.createDirectories(home.own().resolve("native")));
    database = new Database(home.queue());
    hub = new Hub(home, new Store(database));
  }

  /** Runs the executive, and tells the process that started it when one listens, or why not. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Home home = Home.fromEnvironment();
    try (FileChannel lock =
        FileChannel.open(home.lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (becomesTheOne(lock, home)) {
        lock.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
        new Executive(home).run();
      }
      System.out.println(Ignition.READY);
    } catch (ContractorException | Database.Failure e) {
      System.out.println(e.getMessage());
    }
  }

  void noteUse() {
    lastUse = System.nanoTime();
  }

  /** Ends the running jobs, returns their records, and leaves a moment later. */
  List<JobRecord> stop() throws IOException, InterruptedException {
    Files.writeString(home.stopped(), "");
    List<JobRecord> ended = hub.stop();
    stopped.countDown();
    return ended;
  }

  /** Waits for the lock while its holder is on its way in or out. */
  private static boolean becomesTheOne(FileChannel lock, Home home) throws IOException {
    for (long waited = 0; lock.tryLock() == null; waited += 10) {
      try {
        home.connect().close();
        return false;
      } catch (IOException notListening) {
        if (waited > LOCK_MILLIS) {
          throw new ContractorException(
              "another executive holds " + home.lock() + ", and does not answer");
        }
        Threads.pause(10);
      }
    }
    return true;
  }

  private void run() throws IOException, InterruptedException {
    SlurmJobs slurm = new SlurmJobs(hub);
    hub.step(Node::recover);
    slurm.recover();
    if (!Files.exists(home.stopped())) {
      hub.release();
    }
    ServerSocketChannel server = home.listen();
    Desk desk = new Desk(hub, slurm, this);
    Threads.start(() -> accept(server, desk));
    Threads.start(slurm::watch);
    new Housekeeping(hub).start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAtSignal));
    System.out.println(Ignition.READY);
    while (!stopped.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
      hub.step(this::leaveIfIdle);
    }
    // Those who wait for the jobs that were ended get their answers first.
    Threads.pause(TICK_MILLIS / 4);
    for (Line line : lines) {
      line.drain();
    }
    hub.step(_ -> leave());
  }

  private void accept(ServerSocketChannel server, Desk desk) {
    while (server.isOpen()) {
      try {
        Line line = Line.on(server.accept());
        lines.add(line);
        Threads.start(() -> serve(line, desk));
      } catch (IOException e) {
        System.err.println(Instant.now() + " cannot take a connection: " + e);
        Threads.pause(TICK_MILLIS);
      }
    }
  }

  private void serve(Line line, Desk desk) {
    try {
      line.run(desk);
    } finally {
      lines.remove(line);
      hub.step(node -> node.hungUp(line));
    }
  }

  private void leaveIfIdle(Node node) {
    NodeStatus status = node.status();
    boolean hasWork =
        status.running() + status.waiting() > 0
            || node.unfinished().stream().anyMatch(Executive::needsThisNode);
    if ((hasWork && !hub.isHeld()) || lines.stream().anyMatch(Line::isServing)) {
      noteUse();
    }
    long limit = hub.isHeld() ? Math.min(idleSeconds, HELD_IDLE_SECONDS) : idleSeconds;
    boolean isHomeless = !Files.exists(home.lock());
    if (isHomeless || System.nanoTime() - lastUse > TimeUnit.SECONDS.toNanos(limit)) {
      leave();
    }
  }

  private static boolean needsThisNode(Entry entry) {
    return entry.role() != Role.SENDER || !entry.hasArrived();
  }

  /** It runs under the lock, so no step is half taken. A client that comes just now tries again. */
  private void leave() {
    try {
      home.removeSocket();
      database.close();
    } catch (IOException e) {
      System.err.println(Instant.now() + " cannot remove the socket: " + e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void stopAtSignal() {
    try {
      var _ = hub.stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    hub.step(_ -> leave());
  }

  /** The driver would leave a copy of its library in the temporary folder at each exit. */
  private static void unpackSqliteIn(Path folder) throws IOException {
    try (DirectoryStream<Path> earlier = Files.newDirectoryStream(folder)) {
      earlier.forEach(file -> file.toFile().delete());
    }
    System.setProperty("org.sqlite.tmpdir", folder.toString());
  }

  private static long idleSeconds() {
    String text = System.getenv().getOrDefault(IDLE_VARIABLE, "");
    if (!text.matches("([1-9][0-9]{0,8})?")) {
      throw new ContractorException(IDLE_VARIABLE + " must be a positive number, not " + text);
    }
    return text.isEmpty() ? USUAL_IDLE_SECONDS : Long.parseLong(text);
  }
}
