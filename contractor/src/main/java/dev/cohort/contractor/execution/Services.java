package dev.cohort.contractor.execution;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.mpi.control.Assignment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A coordinator's services, which its workers call through a socket in its private folder. */
public final class Services implements Line.Listener {
  private static final String PROPERTY = "cohort.services";

  private final Map<String, UnaryOperator<byte[]>> offered = new ConcurrentHashMap<>();
  private @Nullable Line coordinator;

  /** Offers nothing yet. */
  public Services() {}

  /** Adds a service. */
  public void offer(String name, UnaryOperator<byte[]> service) {
    offered.put(name, service);
  }

  /** Begins to answer calls, and returns the JVM option that leads workers here. */
  public String open() throws IOException {
    Path folder = requireNonNull(Assignment.ofThisProcess()).host().folder();
    Path socket = folder.resolve("services");
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket), 1024);
    Threads.start(() -> accept(server));
    return "-D" + PROPERTY + "=" + socket;
  }

  /** Returns the option that leads to this process's coordinator, if it has one. */
  public static List<String> inherited() {
    String socket = System.getProperty(PROPERTY);
    return socket == null ? List.of() : List.of("-D" + PROPERTY + "=" + socket);
  }

  /** Calls a service of this process's coordinator. */
  public byte[] call(String name, byte[] argument) throws IOException {
    return line().ask(new Request.Service(name, Request.checked(argument, "an argument")));
  }

  @Override
  public Object serve(Request<?> request) {
    Request.Service call = (Request.Service) request;
    UnaryOperator<byte[]> service = offered.get(call.name());
    if (service == null) {
      throw new ContractorException("the coordinator has no service '" + call.name() + "'");
    }
    try {
      byte[] answer = requireNonNull(service.apply(call.argument()), "it returned null");
      return Request.checked(answer, "an answer");
    } catch (RuntimeException e) {
      throw new ContractorException(
          "the coordinator's service '" + call.name() + "' failed" + placeOf(e) + ": " + e, e);
    }
  }

  /** Only a message reaches the caller, so it names the line of the service's own code. */
  private static String placeOf(RuntimeException failure) {
    return Stream.of(failure.getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals(Services.class.getName()))
        .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|dev\\.cohort)\\..*"))
        .findFirst()
        .map(frame -> " at " + frame)
        .orElse("");
  }

  private synchronized Line line() throws IOException {
    if (coordinator == null) {
      String socket = System.getProperty(PROPERTY);
      if (socket == null) {
        throw new ContractorException("no coordinator has started this process");
      }
      coordinator = Line.calling(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    }
    return coordinator;
  }

  private void accept(ServerSocketChannel server) {
    try (server) {
      while (true) {
        Line line = Line.on(server.accept());
        Threads.start(() -> line.run(this));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the coordinator can take no more calls", e);
    }
  }
}
