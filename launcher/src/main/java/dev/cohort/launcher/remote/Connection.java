package dev.cohort.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The process that runs a shell on another host, and the dialogue that makes it an agent. */
final class Connection {
  /** How long a host usually has to answer. */
  static final Duration LOGIN = Duration.ofSeconds(25);

  /** These end the lines of {@code scripts/agent.sh}. Other lines are a login script's chatter. */
  private static final String LACKS = "cohort-lacks-";

  private static final String READY = "cohort-ready";
  private static final int SSH_FAILURE = 255;
  private static final int COMPLAINT_LINES = 5;
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Process process;
  private final Deque<String> complaints = new ArrayDeque<>();
  private final Thread listener;
  private volatile boolean answered;
  private volatile boolean timedOut;

  Connection(ProcessBuilder shell) throws IOException {
    process = shell.start();
    listener = Thread.ofPlatform().daemon().name("cohort-ssh").start(this::listen);
  }

  /** Returns the far end of the wire, which takes over this process's standard input and output. */
  static Wire accept() throws IOException {
    OutputStream opener = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    opener.write((READY + "\n").getBytes(UTF_8));
    return new Wire(System.in, opener);
  }

  /**
   * Starts the agent, or a program in its place.
   *
   * @param jars Cohort's jars, by their digests
   * @param limit how long the host may take to answer at all
   */
  Wire start(Class<?> main, Map<String, byte[]> jars, Duration limit) throws IOException {
    CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    var _ =
        alarm
            .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
            .thenAccept(this::giveUp);
    try {
      OutputStream shell = process.getOutputStream();
      shell.write(script(main, jars).getBytes(UTF_8));
      shell.flush();
      for (String line = readLine(); !line.endsWith(READY); line = readLine()) {
        if (line.contains(LACKS) || line.endsWith(READY + "\r")) {
          answered = true;
          // A terminal echoes the script, and adds a carriage return to each line.
          byte[] jar = jars.get(line.substring(line.lastIndexOf('-') + 1));
          if (jar == null) {
            throw new ProtocolException(
                "its shell has a terminal, which garbles Cohort's bytes: take -t out of --ssh, or give it -T");
          }
          shell.write(jar);
          shell.flush();
        }
      }
      return new Wire(process.getInputStream(), shell);
    } catch (ProtocolException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(
          timedOut ? "no answer in " + limit.toSeconds() + " s" : whyNoAgent(), e);
    } finally {
      alarm.complete(false);
    }
  }

  /** A shell that has read the script either becomes the agent or fails. */
  private String whyNoAgent() {
    String why = whyEnded();
    return process.isAlive() || process.exitValue() != 0
        ? why
        : why + "; its shell seems to get no input, as with ssh -n or -f: take that out of --ssh";
  }

  /** Tells whether ssh itself has failed, which it may not on a later try. */
  boolean wasUnreachable() {
    return !answered && (timedOut || (!process.isAlive() && process.exitValue() == SSH_FAILURE));
  }

  /** Returns the last that the process has said on standard error, or else its status. */
  String whyEnded() {
    try {
      listener.join(GRACE);
      process.waitFor(GRACE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    synchronized (complaints) {
      return !complaints.isEmpty()
          ? String.join("; ", complaints)
          : "the connection closed"
              + (process.isAlive() ? "" : " with status " + process.exitValue());
    }
  }

  /** Gives the process a moment to end by itself, and then ends it. */
  void close(boolean wait) {
    try {
      if (!wait || !process.waitFor(GRACE)) {
        abandon();
        if (!process.waitFor(GRACE)) {
          process.toHandle().destroyForcibly();
        }
      }
    } catch (InterruptedException e) {
      process.toHandle().destroyForcibly();
      Thread.currentThread().interrupt();
    }
  }

  /** Asks the process, and any that it has started, to end. */
  void abandon() {
    List<ProcessHandle> helpers = process.descendants().toList();
    process.toHandle().destroy();
    helpers.forEach(ProcessHandle::destroy);
  }

  private void giveUp(boolean due) {
    if (due) {
      timedOut = true;
      abandon();
    }
  }

  /** The braces make the shell read all of it first, and leave the input that follows alone. */
  private static String script(Class<?> main, Map<String, byte[]> jars) throws IOException {
    List<String> call = new ArrayList<>(List.of("start_agent", main.getName()));
    call.add(System.getenv().getOrDefault("JAVA_HOME", ""));
    for (String name : List.of("java.home", "user.dir", "stdout.encoding", "stderr.encoding")) {
      call.add(System.getProperty(name));
    }
    jars.forEach((digest, bytes) -> call.addAll(List.of(digest, String.valueOf(bytes.length))));
    String last = call.stream().map(Shell::quote).collect(joining(" "));
    return "{\n" + resource("toolchain.sh") + resource("agent.sh") + last + "\nexit\n}\n";
  }

  private static String resource(String name) throws IOException {
    try (InputStream text =
        Objects.requireNonNull(Connection.class.getResourceAsStream(name), name)) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  /** Reads no further than the line's end, as the wire's frames follow the last. */
  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = process.getInputStream().read();
        next != '\n';
        next = process.getInputStream().read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString();
  }

  private void listen() {
    try (BufferedReader errors = process.errorReader()) {
      for (String line = errors.readLine(); line != null; line = errors.readLine()) {
        synchronized (complaints) {
          if (!line.isBlank()) {
            complaints.add(line.strip());
          }
          if (complaints.size() > COMPLAINT_LINES) {
            complaints.remove();
          }
        }
      }
    } catch (IOException ignored) {
      // The process has ended.
    }
  }
}
