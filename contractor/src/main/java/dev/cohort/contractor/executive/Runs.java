package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.execution.Execution;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.program.JvmProbe;
import dev.cohort.contractor.program.Packer;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.wire.Home;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.host.Allotment;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The jobs that run here. The executive is their launcher, so none of them outlives it. */
final class Runs {
  private final Hub hub;
  private final Map<String, Thread> threads = new ConcurrentHashMap<>();

  Runs(Hub hub) {
    this.hub = hub;
  }

  void start(Entry entry, Allotment cores, Map<String, String> environment) {
    Runnable job =
        () -> {
          Strays strays = new Strays(entry.id());
          Outcome outcome = run(entry, cores, strays.marked(environment));
          strays.end();
          hub.step(
              node -> {
                threads.remove(entry.id());
                // No interrupt can follow, and none must reach the store.
                Thread.interrupted();
                node.ended(entry.id(), outcome.status(), outcome.message());
              });
        };
    threads.put(entry.id(), Thread.ofPlatform().daemon().name("cohort-" + entry.id()).start(job));
  }

  void end(String id) {
    Thread thread = threads.get(id);
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Ends them all, and returns their ids. */
  Set<String> endAll() throws InterruptedException {
    Map<String, Thread> running = hub.ask(_ -> new TreeMap<>(threads));
    hub.step(_ -> running.keySet().forEach(this::end));
    for (Thread thread : running.values()) {
      thread.join();
    }
    return running.keySet();
  }

  private Outcome run(Entry entry, Allotment cores, Map<String, String> environment) {
    try {
      Terms terms = Terms.of(entry, programOf(entry.order()), hub.home).with(cores);
      Work work = entry.order().work();
      Path folder = Path.of(work.folder());
      Path workIn = work.needsFolder() || Files.isDirectory(folder) ? folder : Home.user();
      try (OutputStream out = new FileOutputStream(terms.file(Terms.OUT).toFile());
          OutputStream err = new FileOutputStream(terms.file(Terms.ERR).toFile())) {
        Outcome outcome =
            new Execution(terms).run(Cluster.LOCAL, environment, Optional.of(workIn), out, err);
        // A signal to the executive ends its launches too.
        return outcome.status() != 0 && Execution.isExiting() ? stopped() : outcome;
      }
    } catch (InterruptedException e) {
      return stopped();
    } catch (LaunchException | ContractorException e) {
      return failure(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | Error e) {
      return hub.isHeld() ? stopped() : failure("cannot start the job on " + hub.name() + ": " + e);
    }
  }

  private Program programOf(Order order) throws IOException {
    Program sent = order.work().program();
    String installed = order.needs().installed();
    if (installed.isEmpty()) {
      return sent;
    }
    Header header = hub.home.headerOf(installed);
    JvmProbe.check(header);
    return Packer.pack(header, sent.options(), List.of(), Map.of(), Home.user(), hub.home.depot());
  }

  private Outcome stopped() {
    return failure("the executive on " + hub.name() + " was stopped while the job ran");
  }

  private static Outcome failure(String message) {
    return new Outcome(1, OptionalInt.empty(), message);
  }
}
