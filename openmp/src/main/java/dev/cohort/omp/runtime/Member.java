package dev.cohort.omp.runtime;

import dev.cohort.omp.Schedule;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A thread's place in a team. Outside all regions, a thread is the one member of its own team. */
public final class Member extends Padding {
  /** Holds a thread's innermost member, and the innermost copy of a field. */
  static final class Seat {
    Member member = new Team(null, 1, Nodes.ALONE, Settings.of(System.getenv())).members[0];
    @Nullable FieldCopy copies;
  }

  private record Stint(Object task, long region) {}

  private static final ThreadLocal<Seat> SEAT = ThreadLocal.withInitial(Seat::new);

  final Team team;

  /** Its number on this node. */
  final int index;

  final Tasks tasks;
  final Pauses pauses;
  volatile @Nullable Thread thread;

  /** The regions that it has begun. */
  long regions;

  /** The depth of constructs that it runs without the rest of its team. */
  int apart;

  /** The ordered loop that it is in. */
  @Nullable Loop ordered;

  private final int number;
  private final Partials partials;
  private Settings settings;
  private Shares shares;
  private long loops;
  private long arrivals;
  private long singles;
  private long singlesBefore;
  private @Nullable Crew crew;
  private @Nullable Cluster cluster;

  Member(Team team, int index, Shares shares) {
    this.team = team;
    this.index = index;
    this.shares = shares;
    number = team.nodes.firstThread() + index;
    partials = team.partials[index];
    settings = team.settings;
    tasks = new Tasks(this);
    pauses = new Pauses(team);
  }

  /** Returns the calling thread's place in its innermost team. */
  public static Member current() {
    return seat().member;
  }

  static Seat seat() {
    return SEAT.get();
  }

  /** Returns its number in the team, counted over all nodes. */
  public int number() {
    return number;
  }

  /** Returns the number of the team's threads on all nodes. */
  public int teamSize() {
    return team.size;
  }

  /** Returns the number of regions around it. */
  public int level() {
    return team.level;
  }

  /** Returns the number of regions around it that have several threads. */
  public int activeLevel() {
    return team.activeLevel;
  }

  /** Returns the member at a level that this one descends from, if there is such a level. */
  public @Nullable Member ancestor(int level) {
    Member member = this;
    while (member != null && member.level() != level) {
      member = member.team.parent;
    }
    return member;
  }

  /** Has all teams of this process use other nodes' locks and memory. Nothing may come before. */
  public static void join(Nodes nodes) {
    Team.ofProcess = nodes;
  }

  /** Returns the nodes whose locks and memory it uses. */
  public Nodes nodes() {
    return team.outermost;
  }

  /** Returns its control variables. */
  public Settings settings() {
    return settings;
  }

  /** Changes its control variables, until its region ends. */
  public void settings(Settings changed) {
    settings = changed;
  }

  /** Returns the size, on all nodes, of a team that it would start. */
  public int nextTeamSize() {
    return settings.threads().getFirst();
  }

  /** Has the regions that this member starts run on several nodes. */
  public void lead(Cluster nodes) {
    cluster = nodes;
  }

  /** Runs this node's part of a region, and returns what its threads offered, merged. */
  public Partials fork(int threads, Nodes nodes, Region region) {
    Team inner = crew().team(threads, nodes);
    Seat seat = seat();
    Member before = seat.member;
    seat.member = inner.members[0];
    try {
      return inner.run(Surroundings.around(region), settings.inside());
    } finally {
      seat.member = before;
    }
  }

  /** Runs a region on so many threads, or on the default number if that is 0. */
  Partials parallel(int threads, Region region) {
    if (threads == 1 || activeLevel() >= settings.activeLevels() || Initialisers.forbid(region)) {
      return fork(1, Nodes.ALONE, region);
    }
    return cluster != null && apart == 0
        ? cluster.fork(this, threads, region)
        : fork(threads == 0 ? settings.threads().getFirst() : threads, Nodes.ALONE, region);
  }

  /** Returns the member for a construct of the whole team, which is alone if it is apart. */
  Member forSharing() {
    return apart == 0 || team.size == 1 ? this : crew().team(1, Nodes.ALONE).members[0];
  }

  /** Does its part of a region. */
  void run(@Nullable Region region) throws Throwable {
    regions++;
    if (settings != team.settings) {
      settings = team.settings;
    }
    apart = 0;
    singlesBefore = singles;
    partials.clear();
    Objects.requireNonNull(region).run(this);
    taskwait();
    if (team.gate.finish() == regions * team.members.length) {
      team.wake();
    }
  }

  /** Begins its share of a loop of so many iterations, by default in one block. */
  public Loop loop(long iterations) {
    loops++;
    return new Loop(this, iterations);
  }

  /** Begins its share of so many sections. */
  public Loop sections(int count) {
    return loop(count).schedule(Schedule.Kind.DYNAMIC, 1);
  }

  Share nextShare() {
    shares = shares.next(team.nodes);
    return shares.share;
  }

  /** Waits for the whole team, and for its tasks. */
  public void barrier() {
    if (team.nodes == Nodes.ALONE) {
      arrive();
      awaitArrivals();
      return;
    }
    arrive();
    if (index == 0) {
      awaitArrivals();
      team.nodes.barrier();
    }
    open();
  }

  /** Returns what it will hand in at the next {@link #gather}, or at the end of its region. */
  public Partials offers() {
    return partials;
  }

  /**
   * Begins a barrier that merges the team's offers. Tells whether this thread is to store the
   * {@link #totals} in shared variables, which it does before it calls {@link #release}.
   */
  public boolean gather() {
    arrive();
    if (index != 0) {
      return false;
    }
    awaitArrivals();
    team.totals.collect(team.partials);
    boolean stores = team.nodes.reduce(team.totals);
    team.totals.storeArrays(team.outermost);
    return stores;
  }

  /** Ends the barrier that {@link #gather} began. */
  public void release() {
    if (index == 0) {
      team.nodes.reduced();
    }
    open();
    partials.clear();
  }

  /** Returns the merged offers, which last until this thread's next {@link #gather}. */
  public Partials totals() {
    return team.totals;
  }

  /** Tells whether this thread is to run a {@code single}. If so, {@link #leave} follows. */
  public boolean single() {
    return enterIf(
        team.gate.takeSingle(singles++) && team.nodes.runsSingle(singles - singlesBefore));
  }

  /** Tells whether this thread is to run a {@code master}. If so, {@link #leave} follows. */
  public boolean master() {
    return enterIf(number == 0);
  }

  /** Ends a {@code single} or a {@code master}. */
  public void leave() {
    apart--;
  }

  /** Begins a {@code critical}. {@link #unlock} follows. */
  public Mutex critical(String name) {
    return lock(Mutex.ofCritical(name));
  }

  /** Begins an {@code atomic} on an array's index, or a name's hash. {@link #unlock} follows. */
  public Mutex atomic(int key) {
    return lock(Mutex.ofAtomic(key));
  }

  /** Ends a {@code critical} or an {@code atomic}. */
  public void unlock(Mutex mutex) {
    apart--;
    mutex.unlock(this);
  }

  /** Waits until the earlier iterations have run their {@code ordered} blocks. */
  public void ordered() {
    if (ordered != null) {
      ordered.awaitTurn();
    } else if (team.size > 1 && (crew == null || forSharing().ordered == null)) {
      throw new IllegalStateException("omp ordered needs a loop that has the clause ordered");
    }
  }

  /** Does a {@code flush}. */
  public void flush() {
    VarHandle.fullFence();
    team.requireAlive();
    team.outermost.flush();
  }

  /** Starts a task, which runs at once unless it is deferrable. */
  public void task(boolean deferrable, Region body) {
    tasks.add(deferrable, Surroundings.around(body));
  }

  /** Waits for the tasks that the current one has started. */
  public void taskwait() {
    if (team.hasTasks) {
      tasks.awaitChildren();
    }
  }

  /** Tells whether it is running a task. */
  public boolean isInTask() {
    return tasks.isInTask();
  }

  /** Returns a number that is the same on a node's threads between two barriers, and then grows. */
  public long phase() {
    return regions + arrivals;
  }

  /** Returns what identifies its task or its part of a region, or null in sequential code. */
  @Nullable Object stint() {
    if (team.size > 1) {
      return new Stint(tasks.running(), regions);
    }
    return team.parent == null ? null : team.parent.stint();
  }

  /** Returns what identifies its team. */
  public Object team() {
    return team;
  }

  /** Returns the number of regions that it has begun. */
  public long regions() {
    return regions;
  }

  /** Returns the number of shared loops and sections that it has begun. */
  public long loops() {
    return loops;
  }

  /** Ends the region with an exception, which the others would else wait for. Any thread may. */
  public void cancel(Throwable cause) {
    if (team.size > 1) {
      team.fail(cause);
    }
  }

  /** Is {@link Pauses#pause}, but runs a task if there is one. */
  int idle(int round) {
    return team.hasTasks && !team.ended && tasks.runOne(null) ? 0 : pauses.pause(round);
  }

  private void arrive() {
    taskwait();
    arrivals += team.members.length;
    team.arrive(arrivals);
  }

  /** The leader lets the others go. */
  private void open() {
    arrivals++;
    if (index == 0) {
      team.arrive(arrivals);
    } else {
      awaitArrivals();
    }
  }

  private void awaitArrivals() {
    Gate opened = team.opened;
    for (int round = 0; arrivalsAt(opened, round) < arrivals; ) {
      round = idle(round);
      // A thread that has passed this barrier made its count complete before it finished.
      if (Pauses.isLong(round)
          && team.gate.finishes > (regions - 1) * team.members.length
          && team.gate.arrivals < arrivals) {
        throw new IllegalStateException(
            "a thread ended its region without reaching this barrier or shared construct");
      }
    }
  }

  /** Of two threads only one waits, so it takes the cache line from no other waiter. */
  private long arrivalsAt(Gate opened, int round) {
    return round > 0 && team.members.length == 2 ? opened.claimArrivals() : opened.arrivals;
  }

  private boolean enterIf(boolean chosen) {
    if (chosen) {
      apart++;
    }
    return chosen;
  }

  private Mutex lock(Mutex mutex) {
    mutex.lock(this);
    apart++;
    return mutex;
  }

  private Crew crew() {
    if (crew == null) {
      crew = new Crew(this);
    }
    return crew;
  }
}
