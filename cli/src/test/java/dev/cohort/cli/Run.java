package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A running command, whose output a test can watch. */
final class Run {
  private static final int LIMIT_SECONDS = 90;

  final Process process;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<Thread> readers = new ArrayList<>();
  private final List<ProcessHandle> seen = new ArrayList<>();

  Run(ProcessBuilder builder) throws IOException {
    process = builder.start();
    collect(process.getErrorStream(), err);
  }

  /** Starts to read standard output, which until now fills its pipe. */
  Run reading() {
    collect(process.getInputStream(), out);
    return this;
  }

  String out() {
    return out.toString(UTF_8);
  }

  String err() {
    return err.toString(UTF_8);
  }

  void type(String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().close();
  }

  /**
   * Waits for lines of the form "NAME PID", and returns the processes in the order of the names.
   */
  List<ProcessHandle> awaitProcesses(String... names) {
    List<ProcessHandle> processes = new ArrayList<>();
    for (String name : names) {
      await(name, () -> out().contains(name + " "));
      String pid = out().replaceAll("(?s).*" + name + " (\\d+).*", "$1");
      processes.add(ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
    }
    seen.addAll(processes);
    return processes;
  }

  int status() throws InterruptedException {
    assertThat(process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)).as("it ends").isTrue();
    for (Thread reader : readers) {
      reader.join();
    }
    return process.exitValue();
  }

  /** Returns the lines of a run that must succeed, with nothing on standard error. */
  List<String> quietLines() throws InterruptedException {
    assertThat(status()).as(err()).isZero();
    assertThat(err()).isEmpty();
    return out().lines().toList();
  }

  /** Returns standard error of a run that must end with the given status. */
  String failure(int status) throws InterruptedException {
    assertThat(status()).as(err()).isEqualTo(status);
    return err();
  }

  void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(LIMIT_SECONDS)) {
        fail("waited in vain for " + what + "\nout: " + out() + "\nerr: " + err());
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  /** A process that has died, but that nobody has reaped yet, has no command. */
  static boolean isGone(ProcessHandle process) {
    return !process.isAlive() || process.info().command().isEmpty();
  }

  void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    seen.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private void collect(InputStream from, ByteArrayOutputStream to) {
    Runnable copy =
        () -> {
          try {
            from.transferTo(to);
          } catch (IOException ignored) {
            // The test has killed the process.
          }
        };
    readers.add(Thread.ofPlatform().daemon().start(copy));
  }
}
