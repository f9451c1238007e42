package dev.cohort.launcher.host;

import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.control.PmiChannel;
import dev.cohort.mpi.control.PmiMessage;
import dev.cohort.mpi.control.PmiSocket;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Serves PMI-1 to a host's ranks on a Unix socket. Values go to the other hosts at each barrier, so
 * that a rank's look-ups stay on its own. A connection opens with {@code cmd=hello rank=R}. A
 * rank's lifeline is a connection like any other, on which it answers surveys, and may abort.
 */
final class PmiServer implements Closeable {
  private final String job;
  private final int ranks;
  private final Reports reports;
  private final ServerSocketChannel listener;
  private final Map<String, String> published = new ConcurrentHashMap<>();
  private final Map<String, String> unseen = new ConcurrentHashMap<>();
  private final List<PmiChannel> connections = new ArrayList<>();
  private final List<PmiChannel> lifelines = new ArrayList<>();
  private final List<PmiChannel> inspectors = new ArrayList<>();
  private final List<PmiChannel> atBarrier = new ArrayList<>();

  PmiServer(Path socket, HostPlan plan, Reports reports) throws IOException {
    job = plan.job();
    ranks = plan.ranks();
    this.reports = reports;
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      listener.bind(UnixDomainSocketAddress.of(socket), 2 * ranks);
    } catch (IOException e) {
      listener.close();
      throw new IOException(
          "cannot open the socket "
              + socket
              + " ("
              + e.getMessage()
              + "): set COHORT_TMPDIR to a local folder whose path has at most 60 bytes",
          e);
    }
    Thread.ofPlatform().daemon().name("cohort-pmi").start(this::accept);
  }

  /** A JVM's first Unix socket takes 20 ms, since it sets up the security providers. */
  static void prepare() {
    try {
      ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
    } catch (IOException ignored) {
      // The real one will say why.
    }
  }

  /** Lets the ranks leave their barrier, with what all hosts have published before it. */
  synchronized void release(Map<String, String> values) {
    published.putAll(values);
    tell(atBarrier, done("barrier_out"));
    atBarrier.clear();
  }

  synchronized void survey(int number, boolean detailed) {
    tell(lifelines, PmiMessage.of("survey").with("number", number).with("detailed", detailed));
  }

  /** Answers those who have asked to inspect the job, apart, since one may be slow to read. */
  synchronized void show(String picture) {
    for (PmiChannel inspector : inspectors) {
      PmiMessage reply = done("picture").withText("picture", picture);
      Thread.ofPlatform().daemon().name("cohort-pmi").start(() -> tell(List.of(inspector), reply));
    }
    inspectors.clear();
  }

  @Override
  public synchronized void close() throws IOException {
    listener.close();
    for (PmiChannel connection : connections) {
      connection.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        admit(new PmiSocket(listener.accept()));
      }
    } catch (IOException e) {
      if (listener.isOpen()) {
        reports.fail(Reports.NOBODY, new Failure(1, "cannot accept a rank: " + e.getMessage()));
      }
    }
  }

  private synchronized void admit(PmiChannel connection) throws IOException {
    if (listener.isOpen()) {
      connections.add(connection);
      Thread.ofPlatform().daemon().name("cohort-pmi").start(() -> serve(connection));
    } else {
      connection.close();
    }
  }

  private void serve(PmiChannel connection) {
    try (connection) {
      int rank = connection.receive().number("rank");
      while (true) {
        answer(connection, rank, connection.receive());
      }
    } catch (IOException ignored) {
      // The rank has finished or died, and its exit will say which.
    } catch (RuntimeException e) {
      reports.fail(Reports.NOBODY, new Failure(1, "cannot understand a rank: " + e));
    } finally {
      forget(connection);
    }
  }

  private void answer(PmiChannel connection, int rank, PmiMessage request) throws IOException {
    switch (request.command()) {
      case "lifeline" -> {
        enlist(lifelines, connection);
        reports.started(rank);
      }
      case "answer" -> reports.answer(request.number("survey"), rank, request.text("text"));
      case "inspect" -> {
        enlist(inspectors, connection);
        reports.inspect();
      }
      case "init" ->
          connection.send(
              done("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1));
      case "get_my_kvsname" -> connection.send(done("my_kvsname").with("kvsname", job));
      case "put" -> {
        unseen.put(request.word("key"), request.word("value"));
        connection.send(done("put_result"));
      }
      case "get" -> {
        String value = published.get(request.word("key"));
        connection.send(
            value == null
                ? PmiMessage.of("get_result").with("rc", 1)
                : done("get_result").with("value", value));
      }
      case "barrier_in" -> arrive(connection);
      case "finalize" -> connection.send(done("finalize_ack"));
      case "spoil" -> {
        reports.spoil(request.number("exitcode"));
        connection.send(done("spoil_ack"));
      }
      case "abort" ->
          reports.fail(rank, new Failure(request.number("exitcode"), request.text("message")));
      default -> throw new IllegalArgumentException("unknown command in " + request.line());
    }
  }

  private void arrive(PmiChannel connection) {
    synchronized (this) {
      atBarrier.add(connection);
      if (atBarrier.size() < ranks) {
        return;
      }
    }
    Map<String, String> values = Map.copyOf(unseen);
    unseen.clear();
    reports.arrive(values);
  }

  private synchronized void forget(PmiChannel connection) {
    connections.remove(connection);
    lifelines.remove(connection);
  }

  private synchronized void enlist(List<PmiChannel> list, PmiChannel connection) {
    list.add(connection);
  }

  private static void tell(List<PmiChannel> listeners, PmiMessage message) {
    for (PmiChannel listener : listeners) {
      try {
        listener.send(message);
      } catch (IOException ignored) {
        // If that was a rank, it has died, and its exit ends the job.
      }
    }
  }

  private static PmiMessage done(String command) {
    return PmiMessage.of(command).with("rc", 0);
  }
}
