package dev.cohort.mpi;

import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.engine.Tap;
import dev.cohort.mpi.trace.Activity;
import dev.cohort.mpi.trace.Clock;
import dev.cohort.mpi.trace.Entry;
import dev.cohort.mpi.trace.Recorder;
import dev.cohort.mpi.trace.Site;
import dev.cohort.mpi.trace.Sites;
import dev.cohort.mpi.trace.Traffic;
import dev.cohort.mpi.transport.Transport;
import dev.cohort.mpi.transport.route.Hosts;
import dev.cohort.mpi.window.Access;

/** Passes a rank's calls and messages to its {@link Recorder}, for one run of MPI. */
final class Tracing implements Interceptor, Tap.Listener {
  /** The quickest of so many round trips sets a host's clock. */
  private static final int ROUND_TRIPS = 32;

  private static final long NOT_BEGUN = -1;

  private final Recorder recorder;
  private volatile long firstNumber = NOT_BEGUN;

  Tracing(Control control) {
    recorder = Recorder.of(control);
  }

  Transport tap(Transport transport) {
    return new Tap(transport, this);
  }

  /** Begins to record, together with all other ranks. */
  void begin(Comm all, Hosts hosts) {
    Clock clock = compareClocks(all, hosts);
    // The first search takes long, and would look like the user's own work.
    var _ = Sites.find("", Activity.SEND).hashCode();
    all.barrier();
    firstNumber = recorder.begin(hosts.of(all.rank()), clock);
  }

  /** Has each host's first rank ask rank 0 for the time. */
  private static Clock compareClocks(Comm all, Hosts hosts) {
    int rank = all.rank();
    long[] time = new long[1];
    for (int other = 1; rank == 0 && other < all.size(); other++) {
      for (int trip = 0; hosts.of(other) == other && trip < ROUND_TRIPS; trip++) {
        Uninterrupted.matchedProbe(all, other, 0).receive(Buf.of(time));
        time[0] = System.nanoTime();
        all.send(Buf.of(time), other, 0);
      }
    }
    Clock best = new Clock(System.nanoTime(), 0, 0);
    for (int trip = 0; rank > 0 && hosts.of(rank) == rank && trip < ROUND_TRIPS; trip++) {
      long asked = System.nanoTime();
      all.send(Buf.of(time), 0, 0);
      Uninterrupted.matchedProbe(all, 0, 0).receive(Buf.of(time));
      long half = (System.nanoTime() - asked) / 2;
      if (trip == 0 || half < best.error()) {
        best = new Clock(asked + half, time[0] - (asked + half), half);
      }
    }
    return best;
  }

  @Override
  public void intercept(Call call, Runnable proceed) {
    long polledAt = polls(call.name()) ? System.nanoTime() : 0;
    Site site = Sites.find(call.name(), activityOf(call));
    Recorder.Visit visit =
        recorder.enter(site, call.comm().name(), call.peer(), call.tag(), call.bytes(), polledAt);
    try {
      proceed.run();
    } finally {
      recorder.leave(visit);
    }
  }

  private static boolean polls(String call) {
    return call.startsWith("test")
        || call.startsWith("try")
        || call.equals("isComplete")
        || call.equals("hasArrived");
  }

  private static Activity activityOf(Call call) {
    String name = call.name();
    if (call.mode() == Mode.ON_REQUESTS || name.equals("generalized")) {
      return Activity.REQUESTS;
    }
    if (name.startsWith("receive") || name.endsWith("Receive") || name.endsWith("robe")) {
      return Activity.RECEIVE;
    }
    return name.startsWith("send") || name.contains("Send") ? Activity.SEND : Activity.COLLECTIVE;
  }

  @Override
  public void onSent(long time, int rank, long number, Tap.Kind kind, int tag, long bytes) {
    if (firstNumber != NOT_BEGUN) {
      Traffic traffic =
          switch (kind) {
            case MESSAGE -> Traffic.MESSAGE;
            case COLLECTIVE -> Traffic.COLLECTIVE;
            case ANSWER -> Traffic.ANSWER;
          };
      recorder.sent(new Entry.Sent(time, rank, firstNumber + number, traffic, tag, bytes));
    }
  }

  @Override
  public void onReceived(int rank, long number) {
    if (firstNumber != NOT_BEGUN) {
      recorder.received(rank, firstNumber + number);
    }
  }

  /** Counts an access to a window that needed no message. */
  void onAccess(Comm window, int target, Access access) {
    // Ranks that share memory are of one job, and the engine has those in their order.
    int rank = window.context.peer(target);
    if (access.kind.writes()) {
      recorder.count(rank, Traffic.PUT, access.bytes);
    }
    if (access.fetches) {
      recorder.count(rank, Traffic.GET, access.bytes);
    }
  }
}
