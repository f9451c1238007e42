package dev.cohort.mpi;

import dev.cohort.mpi.control.Assignment;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.trace.Recorder;
import dev.cohort.mpi.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Those who see a rank's calls: a trace, the Flight Recorder and the user's {@link Interceptor}.
 * While there is none, the rank has no {@link Interception}, and none of their classes is loaded.
 */
final class Observers {
  private static final String PROPERTY = "cohort.interceptor";

  final @Nullable Tracing tracing;

  private final Rank rank;
  private @Nullable Interceptor users;
  private boolean begun;
  private boolean inFlight;

  Observers(Rank rank, Control control) {
    this.rank = rank;
    tracing = isTraced(control) ? new Tracing(control) : null;
  }

  /** A traced process may run other jobs on its threads, which have folders of their own. */
  private static boolean isTraced(Control control) {
    Assignment own = Boolean.getBoolean(Recorder.PROPERTY) ? Assignment.ofThisProcess() : null;
    return own != null && control.folder().equals(own.host().folder());
  }

  /** Returns the transport for the rank's engine. */
  Transport tap(Transport transport) {
    return tracing == null ? transport : tracing.tap(transport);
  }

  /** Begins, together with the other ranks, once the rank can communicate. */
  void begin() {
    if (tracing != null) {
      tracing.begin(rank.bootstrap, rank.router.hosts());
    }
    Interceptor named = named(rank.application.getClassLoader());
    synchronized (this) {
      begun = true;
      lookForFlightRecorder();
      install(named);
    }
  }

  /** Installs the user's interceptor, or none. */
  synchronized void install(@Nullable Interceptor interceptor) {
    users = interceptor;
    Interceptor all = inFlight ? nest(new FlightRecording(), users) : users;
    // Outermost, or the user's interceptor would be the site of every call.
    all = tracing == null ? all : nest(tracing, all);
    rank.intercept(all == null ? null : new Interception(all));
  }

  /** Notices a recording that has started or stopped. Any thread may call it, at any time. */
  synchronized void lookForFlightRecorder() {
    if (begun && inFlight != (hasFlightRecorder() && FlightRecording.isWanted())) {
      inFlight = !inFlight;
      install(users);
    }
  }

  private static Interceptor nest(Interceptor outer, @Nullable Interceptor inner) {
    return inner == null
        ? outer
        : (call, proceed) -> outer.intercept(call, () -> inner.intercept(call, proceed));
  }

  /** Looks for its threads, since asking it would load its classes. */
  private static boolean hasFlightRecorder() {
    ThreadGroup all = Thread.currentThread().getThreadGroup();
    while (all.getParent() != null) {
      all = all.getParent();
    }
    Thread[] threads = new Thread[2 * all.activeCount()];
    for (int i = all.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i].getName().startsWith("JFR ")) {
        return true;
      }
    }
    return false;
  }

  /** Returns the interceptor that the system property asks for, if any. */
  private static @Nullable Interceptor named(ClassLoader loader) {
    String name = System.getProperty(PROPERTY);
    if (name == null) {
      return null;
    }
    try {
      var type = Class.forName(name, true, loader).asSubclass(Interceptor.class);
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new MpiException(
          ErrorClass.ARG,
          "-D"
              + PROPERTY
              + "="
              + name
              + " names no public Interceptor with a plain constructor: "
              + e,
          e);
    }
  }
}
