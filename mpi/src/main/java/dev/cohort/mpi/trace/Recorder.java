package dev.cohort.mpi.trace;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.trace.Entry.Details;
import dev.cohort.mpi.trace.Layout.Label;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records what the rank of this process does: totals over its whole life, and its latest calls and
 * messages. Any thread may call it.
 */
public final class Recorder {
  /** The system property with which the launcher asks for a trace. */
  public static final String PROPERTY = "cohort.job.trace";

  /** Beyond these, calls go by their names alone, of which there are fewer than the rest. */
  private static final int MOST_PLACED_SITES = 2048;

  /** Beyond these, threads share lanes where their calls do not overlap. */
  private static final int OWN_LANES = 8;

  /** Polls that follow each other so closely are one wait. */
  private static final long POLL_GAP_NANOS = 10_000;

  private static @Nullable Recorder ofThisProcess;

  /** A call that is under way. It has no lane if all were taken. */
  public record Visit(Entry.Call call, @Nullable Lane lane, boolean continues) {}

  /** A row of the timeline. */
  public static final class Lane {
    private final int index;
    private long thread = Thread.currentThread().threadId();
    private boolean shared;
    private boolean busy;
    private Entry.@Nullable Call last;
    private long lastIndex;

    private Lane(int index) {
      this.index = index;
    }
  }

  private final Logbook book;
  private final LongSupplier time;
  private final Map<Site, Integer> sites = new HashMap<>();
  private final Map<String, Integer> comms = new HashMap<>();
  private final List<Lane> lanes = new ArrayList<>();
  private int runs;

  /** Begins a rank's files in a folder. */
  public Recorder(Path folder, int rank, int ranks, int ranksOnHost, LongSupplier time)
      throws IOException {
    this.time = time;
    book = new Logbook(folder, rank, ranks, ranksOnHost);
    book.label(Label.HOST, 0, HostName.get());
    book.set(Layout.BEGAN, time.getAsLong());
    book.set(Layout.RANKS, ranks);
    indexOf("");
  }

  /** Returns the recorder of this process, which may run MPI several times over. */
  public static synchronized Recorder of(Control control) {
    if (ofThisProcess == null) {
      Path folder = control.folder();
      try {
        ofThisProcess =
            new Recorder(
                folder, control.rank(), control.size(), control.ranksOnHost(), System::nanoTime);
      } catch (IOException e) {
        throw new MpiException(ErrorClass.OTHER, "cannot keep a trace in " + folder + ": " + e, e);
      }
    }
    return ofThisProcess;
  }

  /**
   * Begins a run of MPI, and returns a number that is above those of all earlier runs' messages.
   *
   * @param leader the lowest rank on this host
   * @param clock what the leader has measured
   */
  public synchronized long begin(int leader, Clock clock) {
    if (runs == 0) {
      book.set(Layout.BEGAN, time.getAsLong());
      book.set(Layout.LEADER, leader);
      book.set(Layout.CLOCK, clock.at());
      book.set(Layout.CLOCK + 1, clock.behind());
      book.set(Layout.CLOCK + 2, clock.error());
    }
    return (long) runs++ << 40;
  }

  /**
   * Notes that the calling thread begins a call.
   *
   * @param polledAt when it came, if the call only polls, and otherwise 0
   */
  public synchronized Visit enter(
      Site site, String comm, int peer, int tag, long bytes, long polledAt) {
    Lane lane = takeLane();
    int index = indexOf(site);
    var details = new Details(indexOf(comm), peer, tag, bytes);
    Entry.Call last = lane == null ? null : lane.last;
    boolean continues =
        polledAt != 0
            && last != null
            && last.site() == index
            && last.details().equals(details)
            && last.repeats() < Entry.Call.MOST_REPEATS
            && polledAt - last.end() < POLL_GAP_NANOS;
    long now = time.getAsLong();
    var call = new Entry.Call(now, now, lane == null ? 0 : lane.index, index, details, 1);
    if (lane != null) {
      book.set(Layout.lane(lane.index), call);
    }
    return new Visit(call, lane, continues);
  }

  /** Notes that a call has returned or thrown. */
  public synchronized void leave(Visit visit) {
    Entry.Call call = visit.call;
    long now = time.getAsLong();
    int totals = Layout.totals(call.site());
    book.add(totals, 1);
    book.add(totals + 1, now - call.start());
    book.set(totals + 2, Math.max(book.get(totals + 2), now - call.start()));
    book.add(totals + 3, call.details().bytes());
    Lane lane = visit.lane;
    if (lane == null) {
      return;
    }
    lane.busy = false;
    book.set(Layout.lane(lane.index) + Entry.WORDS - 1, 0);
    if (visit.continues && lane.last != null) {
      lane.last = ended(lane.last, now, lane.last.repeats() + 1);
      if (book.replace(lane.lastIndex, lane.last)) {
        return;
      }
    }
    lane.last = ended(call, now, 1);
    lane.lastIndex = book.append(lane.last);
  }

  private static Entry.Call ended(Entry.Call call, long end, int repeats) {
    return new Entry.Call(call.start(), end, call.lane(), call.site(), call.details(), repeats);
  }

  /** Notes a message to a rank. */
  public synchronized void sent(Entry.Sent message) {
    count(message.rank(), message.kind(), message.bytes());
    book.append(message);
  }

  /** Notes that a message from a rank has met its receive. */
  public synchronized void received(int rank, long number) {
    book.append(new Entry.Received(time.getAsLong(), rank, number));
  }

  /** Adds to the traffic with a rank. */
  public synchronized void count(int rank, Traffic kind, long bytes) {
    book.add(Layout.traffic(rank, kind), 1);
    book.add(Layout.traffic(rank, kind) + 1, bytes);
  }

  private @Nullable Lane takeLane() {
    Thread thread = Thread.currentThread();
    Lane free = null;
    for (Lane lane : lanes) {
      if (!lane.busy && lane.thread == thread.threadId()) {
        lane.busy = true;
        return lane;
      }
      // The last, so that the first lanes stay with their threads for longest.
      free = lane.busy ? free : lane;
    }
    if (lanes.size() < (free == null ? Layout.MOST_LANES : OWN_LANES)) {
      free = new Lane(lanes.size());
      lanes.add(free);
      book.label(Label.LANE, free.index, thread.getName());
    } else if (free == null) {
      return null;
    } else if (!free.shared) {
      free.shared = true;
      book.label(Label.LANE, free.index, "several threads");
    }
    free.thread = thread.threadId();
    free.busy = true;
    return free;
  }

  private int indexOf(Site site) {
    Integer index = sites.get(site);
    if (index == null) {
      if (sites.size() >= MOST_PLACED_SITES && !site.place().isEmpty()) {
        return indexOf(new Site(site.call(), site.activity(), "", ""));
      }
      index = sites.size();
      sites.put(site, index);
      book.label(
          Label.SITE, index, site.call(), site.activity().name(), site.place(), site.method());
    }
    return index;
  }

  private int indexOf(String comm) {
    Integer index = comms.get(comm);
    if (index == null) {
      if (comms.size() == Layout.MOST_COMMS) {
        return indexOf("");
      }
      index = comms.size();
      comms.put(comm, index);
      book.label(Label.COMM, index, comm);
    }
    return index;
  }
}
