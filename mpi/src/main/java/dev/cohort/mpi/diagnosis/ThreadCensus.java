package dev.cohort.mpi.diagnosis;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the threads that might yet call MPI, or wake one that would. In doubt, a thread might. */
final class ThreadCensus {
  /**
   * A thread that is not waiting in MPI.
   *
   * @param waits whether it waits for something else, with no time limit
   */
  record Other(String name, CallSite site, boolean waits) {
    Other(String name) {
      this(name, new CallSite("", ""), false);
    }

    /** Returns whether it is the library's, at work for a request. */
    boolean isOurs() {
      return isOurName(name);
    }
  }

  /** The threads that never call MPI. The JVM's others may run the user's handlers. */
  private static final Pattern SERVANT =
      Pattern.compile(
          "cohort-(progress|lifeline|lookout|listener|connect|trace).*|DestroyJavaVM"
              + "|Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener"
              + "|Common-Cleaner|Cleaner-\\d+|JFR .*|JDWP .*"
              + "|VirtualThread-unblocker|MasterPoller|Read-Poller|Write-Poller");

  /** With no time limit, these wait for the work of other threads, or to be given some. */
  private static final Pattern FOR_OTHERS =
      Pattern.compile(
          "Thread\\.join|FutureTask\\.awaitDone|CompletableFuture\\.waitingGet"
              + "|ForkJoinTask\\.awaitDone|DelayedWorkQueue\\.take|DelayScheduler\\.loop");

  /** So do these, whose time limit only makes them look again, or end the thread. */
  private static final Pattern IDLE =
      Pattern.compile(
          "ForkJoinPool\\.awaitWork|Queue\\.(take|poll)\\(.*\\n.*ThreadPoolExecutor\\.getTask"
              + "|ExecutorService\\.close|ThreadPerTaskExecutor\\.close");

  private static final Pattern DUMP_ENTRY =
      Pattern.compile("#(\\d{1,18}) \"(.*)\" (virtual )?([A-Z_]+) .*");

  private final Set<Long> accountedFor = new HashSet<>();
  private final List<Other> active = new ArrayList<>();
  private final List<Other> passive = new ArrayList<>();

  /** Looks at all platform threads but some. */
  ThreadCensus(Set<Thread> waitingInMpi) {
    waitingInMpi.forEach(thread -> accountedFor.add(thread.threadId()));
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (accountedFor.add(thread.threadId()) && !isServant(thread)) {
                String frames =
                    String.join("\n", Arrays.stream(stack).map(Object::toString).toList());
                consider(thread.getName(), thread.getState().name(), frames, CallSite.of(stack));
              }
            });
  }

  static boolean isOurName(String thread) {
    return thread.startsWith("cohort-");
  }

  /** Returns the threads that might go on by themselves. */
  List<Other> active() {
    return active;
  }

  /** Returns the user's threads that only wait for other threads. */
  List<Other> passive() {
    return passive;
  }

  /** Looks at the virtual threads too, which only a dump of all threads shows. */
  void addVirtualThreads() {
    try {
      if ("false".equals(System.getProperty("jdk.trackAllThreads"))) {
        throw new IOException("jdk.trackAllThreads is false");
      }
      Path folder = Files.createTempDirectory("cohort-threads").toAbsolutePath();
      Path dump = folder.resolve("dump");
      try {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpThreads(dump.toString(), ThreadDumpFormat.TEXT_PLAIN);
        read(dump);
      } finally {
        Files.deleteIfExists(dump);
        Files.delete(folder);
      }
    } catch (IOException | RuntimeException e) {
      active.add(new Other("any virtual thread, since " + e.getMessage()));
    }
  }

  private void read(Path dump) throws IOException {
    try (var entries = new Scanner(Files.newBufferedReader(dump)).useDelimiter("\\R(?=#\\d+ \")")) {
      entries.next(); // The process's id and the time.
      while (entries.hasNext() && active.isEmpty()) {
        String[] entry = entries.next().split("\\R", 2);
        Matcher head = DUMP_ENTRY.matcher(entry[0]);
        if (!head.matches()) {
          active.add(new Other(entry[0]));
        } else if (head.group(3) != null && !accountedFor.contains(Long.valueOf(head.group(1)))) {
          String name = head.group(2).isEmpty() ? "virtual #" + head.group(1) : head.group(2);
          consider(name, head.group(4), entry.length > 1 ? entry[1] : "", new CallSite("", ""));
        }
      }
    }
  }

  private static boolean isServant(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return SERVANT.matcher(thread.getName()).matches()
        || (group != null && group.getName().equals("CarrierThreads"));
  }

  private void consider(String name, String state, String frames, CallSite site) {
    String top = innermostOfJdk(frames);
    boolean timed = state.equals("TIMED_WAITING");
    boolean stuck =
        (state.equals("WAITING") && (FOR_OTHERS.matcher(top).find() || IDLE.matcher(top).find()))
            || (timed && IDLE.matcher(top).find() && !top.contains("DelayedWorkQueue"));
    if (!stuck) {
      active.add(new Other(name, site, state.equals("WAITING") || state.equals("BLOCKED")));
    } else if (!site.place().isEmpty()) {
      passive.add(new Other(name, site, true));
    }
  }

  /** Frames further out say only how the thread came to the code that now waits. */
  private static String innermostOfJdk(String frames) {
    return String.join("\n", frames.lines().takeWhile(line -> line.contains("java.base")).toList());
  }
}
