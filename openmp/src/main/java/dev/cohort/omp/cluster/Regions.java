package dev.cohort.omp.cluster;

import dev.cohort.omp.Schedule;
import dev.cohort.omp.cluster.Manager.Request;
import dev.cohort.omp.cluster.Meetings.Guest;
import dev.cohort.omp.cluster.Meetings.Purpose;
import dev.cohort.omp.cluster.replica.Decoder;
import dev.cohort.omp.cluster.replica.Encoder;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.runtime.Cluster;
import dev.cohort.omp.runtime.Member;
import dev.cohort.omp.runtime.Nodes;
import dev.cohort.omp.runtime.Partials;
import dev.cohort.omp.runtime.Region;
import dev.cohort.omp.runtime.Settings;
import dev.cohort.omp.runtime.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs each region on all nodes, from its fork to its join. */
final class Regions implements Cluster {
  private static final Schedule.Kind[] SCHEDULES = Schedule.Kind.values();

  /** Whether the master is storing a construct's totals, which the others then leave alone. */
  volatile boolean reducing;

  private final Memory memory;
  private final Meetings meetings;
  private final Locks locks;
  private final Output output;
  private final Watch watch;
  private final int node;
  private final int nodes;
  private final AtomicLong loops = new AtomicLong();

  /** The numbers of the shared objects that the workers' threadprivate fields hold. */
  private final List<Long> held = new ArrayList<>();

  private boolean collectives;

  /** Without collectives: the region's last single that a node has taken, as a shared variable. */
  private long[] singlesRun = {};

  private Squad squad = new Squad(0);

  /** The meeting at which the current region ended, once there is one. */
  private @Nullable List<Guest> end;

  Regions(Memory memory, Meetings meetings, Locks locks, Output output, Watch watch) {
    this.memory = memory;
    this.meetings = meetings;
    this.locks = locks;
    this.output = output;
    this.watch = watch;
    node = memory.post.node;
    nodes = memory.post.nodes;
  }

  @Override
  public Partials fork(Member master, int threads, Region region) {
    Settings settings = master.settings();
    int size = threads == 0 ? settings.threads().getFirst() : threads;
    if (size == 1 || watch.isInInitialiser()) {
      return master.fork(1, Nodes.ALONE, region);
    }
    collectives = Node.usesCollectives();
    Out details = new Out().putInt(size).putBoolean(collectives).putPart(watch.prepareFork());
    details
        .putBoolean(watch.hasOutsiders)
        .putEnum(settings.schedule().kind())
        .putLong(settings.schedule().chunk());
    details.putInt(settings.activeLevels());
    settings.threads().forEach(details::putInt);
    meetings.fork(
        collectives && watch.loader.hasUpdates(),
        details,
        region,
        held,
        encoder -> {
          watch.shareStatics(encoder);
          encoder.addRegion(region);
          if (!collectives) {
            singlesRun = new long[1];
            encoder.add(singlesRun, "");
          }
        });
    return Objects.requireNonNull(run(master, size, region));
  }

  /** On a worker: runs its part of each region until the program ends. */
  void serve() {
    Member member = Member.current();
    for (Guest fork = meetings.listen(); fork.purpose() != Purpose.STOP; fork = meetings.listen()) {
      In details = fork.details();
      int size = details.getInt();
      collectives = details.getBoolean();
      Defaults.apply(details.getPart());
      watch.hasOutsiders = details.getBoolean();
      Schedule schedule = new Schedule(details.getEnum(SCHEDULES), details.getLong());
      int levels = details.getInt();
      List<Integer> threads = new ArrayList<>();
      while (details.hasMore()) {
        threads.add(details.getInt());
      }
      member.settings(new Settings(threads, schedule, levels));
      Decoder values = Objects.requireNonNull(fork.values());
      Region region = (Region) values.nextRegion();
      if (values.next() instanceof long[] shared) {
        singlesRun = shared;
      }
      run(member, size, region);
    }
  }

  /** Returns the totals, or on a worker perhaps null. */
  private @Nullable Partials run(Member member, int size, Region region) {
    squad = squad.size == size ? squad : new Squad(size);
    loops.set(0);
    end = null;
    memory.pages.resume();
    int here = firstThread(size, node + 1) - firstThread(size, node);
    Partials totals = null;
    Throwable failure = null;
    try {
      totals = here == 0 ? null : member.fork(here, squad, region);
    } catch (Throwable e) {
      failure = e;
    }
    List<Guest> guests =
        join(totals, failure instanceof Abandoned ? null : failure, failure != null);
    if (node != 0) {
      return null;
    }
    memory.pages.resume();
    memory.run(memory.replicas::checkContainers);
    if (failure != null && !(failure instanceof Abandoned)) {
      throw Failures.<Error>rethrow(failure);
    }
    readJoin(guests);
    merge(Objects.requireNonNull(totals), guests);
    return totals;
  }

  /** A node that is done, or has no threads, attends the others' barriers until they are too. */
  private List<Guest> join(@Nullable Partials totals, @Nullable Throwable cause, boolean failed) {
    while (end == null) {
      Out details =
          new Out().putBytes(cause == null || node == 0 ? new byte[0] : Failures.pack(cause));
      details.putPart(watch.heldByThreads());
      List<Guest> guests = meet(failed ? Purpose.FAILURE : Purpose.JOIN, details, totals);
      if (end == null && Meetings.isReduction(guests)) {
        shareResults();
      }
    }
    return end;
  }

  /** Notes what the workers hold, and throws the first of their exceptions. */
  private void readJoin(List<Guest> guests) {
    byte[] first = new byte[0];
    if (!held.isEmpty() && guests.stream().allMatch(guest -> guest.purpose() == Purpose.JOIN)) {
      held.clear();
    }
    for (Guest guest : guests) {
      if (guest.details().hasMore()) {
        byte[] failure = guest.details().getBytes();
        first = first.length == 0 ? failure : first;
        for (In ids = guest.details().getPart(); ids.hasMore(); ) {
          held.add(ids.getLong());
        }
      }
    }
    if (first.length > 0) {
      throw Failures.<Error>rethrow(Failures.unpack(first, watch.loader));
    }
  }

  private List<Guest> meet(Purpose purpose, Out details, @Nullable Partials totals) {
    List<Guest> guests = meetings.meet(purpose, details, encoder -> offer(totals, encoder));
    end = Meetings.isOver(guests) ? guests : null;
    output.print();
    return guests;
  }

  private void shareResults() {
    if (node == 0) {
      meetings.publish();
    } else {
      meetings.listen();
    }
  }

  private static void offer(@Nullable Partials totals, Encoder encoder) {
    for (int slot = 0; totals != null && slot < totals.size(); slot++) {
      encoder.add(totals.word(slot), "");
      if (totals.kind(slot) == Partials.Kind.ARRAY) {
        encoder.addCopy(totals.object(slot), "a reduction's array");
      } else {
        encoder.add(totals.object(slot), "a lastprivate or copyprivate variable");
      }
    }
  }

  /** Merges the nodes' totals in their order, so that all get the same bits. */
  private static void merge(Partials totals, List<Guest> guests) {
    for (int slot = 0; slot < totals.size(); slot++) {
      long ownWord = totals.word(slot);
      Object ownObject = totals.object(slot);
      boolean first = true;
      for (Guest guest : guests) {
        Decoder values = guest.values();
        Object word = values == null ? ownWord : values.next();
        Object object = values == null ? ownObject : values.next();
        if (word instanceof Long bits && first) {
          totals.set(slot, bits, object);
          first = false;
        } else if (word instanceof Long bits) {
          totals.merge(slot, bits, object);
        }
      }
    }
  }

  private static boolean areNumbers(Partials totals) {
    for (int slot = 0; slot < totals.size(); slot++) {
      if (totals.kind(slot) != Partials.Kind.LONG && totals.kind(slot) != Partials.Kind.DOUBLE) {
        return false;
      }
    }
    return true;
  }

  /** The first nodes have one thread more, if the team does not divide evenly. */
  private int firstThread(int size, int of) {
    return of * (size / nodes) + Math.min(of, size % nodes);
  }

  /** This node's part in teams of one size. */
  private final class Squad implements Nodes {
    final int size;

    Squad(int size) {
      this.size = size;
    }

    @Override
    public int threads(int here) {
      return size;
    }

    @Override
    public int firstThread() {
      return Regions.this.firstThread(size, node);
    }

    @Override
    public void barrier() {
      attend(Purpose.BARRIER, null);
      memory.pages.resume();
    }

    private List<Guest> attend(Purpose purpose, @Nullable Partials totals) {
      List<Guest> guests = meet(purpose, new Out(), totals);
      if (end != null) {
        throw new Abandoned();
      }
      for (int other = 0; other < Math.min(nodes, size); other++) {
        if (guests.get(other).purpose() != purpose) {
          throw memory.post.abort(
              1, "the threads of a team are at different barriers or constructs");
        }
      }
      return guests;
    }

    @Override
    public boolean reduce(Partials totals) {
      merge(totals, attend(Purpose.REDUCE, totals));
      reducing = size < nodes || watch.hasOutsiders || !areNumbers(totals);
      memory.pages.resume();
      return node == 0 || !reducing;
    }

    @Override
    public void reduced() {
      if (reducing) {
        reducing = false;
        shareResults();
      } else {
        meetings.agree();
      }
      memory.pages.resume();
    }

    @Override
    public boolean runsSingle(long number) {
      if (collectives) {
        return node == 0;
      }
      locks.acquire(Request.LOCK, "single", 0);
      boolean first = singlesRun[0] < number;
      singlesRun[0] = Math.max(singlesRun[0], number);
      locks.release(Request.UNLOCK, "single", 0);
      return first;
    }

    @Override
    public Share share(long number) {
      long loop = loops.getAndIncrement();
      return new Share() {
        @Override
        public long nextChunk() {
          return locks.next("chunk " + loop);
        }

        @Override
        public void awaitTurn(Member member, long iteration) {
          locks.acquire(Request.AWAIT_TURN, "turn " + loop, iteration);
        }

        @Override
        public void passTurn(Member member, long iteration) {
          locks.release(Request.PASS_TURN, "turn " + loop, iteration);
        }
      };
    }

    @Override
    public void cancel(Throwable cause) {
      if (memory.inRegion) {
        locks.tell(Request.CANCEL);
      }
    }
  }
}
