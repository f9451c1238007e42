package dev.cohort.mpi;

import dev.cohort.mpi.collective.Boards;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.diagnosis.Dossier;
import dev.cohort.mpi.diagnosis.Dossiers;
import dev.cohort.mpi.diagnosis.Examiner;
import dev.cohort.mpi.dynamic.Relations;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.ContextIds;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.engine.SendBuffer;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.route.Router;
import dev.cohort.mpi.transport.route.Wiring;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All the state of one rank. None is static, so a rank may be a process or a thread. */
final class Rank {
  /** Ends the job. It returns only if the rank is a thread. */
  interface Aborter {
    void abort(int status, Throwable cause);
  }

  final Router router;
  final Engine engine;
  final Heap heap;
  final Boards boards;
  final ContextIds contextIds = new ContextIds();
  final Dossiers dossiers = new Dossiers();
  final Ending ending = new Ending(this);
  final OpenFiles files = new OpenFiles();
  final Observers observers;
  final Aborter aborter;

  /** The engine's index of this rank itself. */
  final int peer;

  /** A class of the application, whose other classes may arrive as objects. */
  final Class<?> application;

  /** Holds the buffered sends of all communicators. */
  final SendBuffer sendBuffer;

  final Comm world;
  final Comm self;

  /** The world's ranks, for the library's own calls. */
  final Comm bootstrap;

  @Nullable Interception interception;

  /** The intercommunicator with the ranks that have spawned this job. */
  @Nullable Comm parent;

  /** None until this rank has to do with other jobs. */
  private volatile @Nullable Relations relations;

  private final Control control;
  private final Thread starter = Thread.currentThread();

  /** The thread whose workspace is found quickest; none while calls are intercepted. */
  private @Nullable Thread firstThread = starter;

  /** Requests started less requests awaited: by the starter, and by all other threads. */
  private long startersRequests;

  private final AtomicLong otherRequests = new AtomicLong();

  private final Workspace firstWorkspace = new Workspace();

  @SuppressWarnings("ThreadLocalUsage") // It belongs to this rank, and goes with it.
  private final ThreadLocal<Workspace> workspaces = new ThreadLocal<>();

  private Rank(Control control, Class<?> application, Aborter aborter) {
    this.control = control;
    this.application = application;
    this.aborter = aborter;
    router = new Wiring(control, cause -> aborter.abort(1, cause)).connect();
    heap = new Heap(control.folder(), control.rank());
    boards = new Boards(heap, control.size());
    observers = new Observers(this, control);
    String helper = "cohort-progress-" + control.rank();
    engine = new Engine(observers.tap(router), heap, helper, control.size(), control.isCrowded());
    sendBuffer = new SendBuffer(engine, null);
    int[] peers = new int[control.size()];
    for (int rank = 0; rank < peers.length; rank++) {
      peers[rank] = engine.indexOf(new Address(control.job(), rank));
    }
    peer = peers[control.rank()];
    world = builtIn("MPI_COMM_WORLD", peers, control.rank());
    bootstrap = builtIn("", peers, control.rank());
    bootstrap.dossier.purpose = "the job's ranks";
    self = builtIn("MPI_COMM_SELF", new int[] {peer}, 0);
  }

  /** Starts a rank, together with the others of its job. A failure goes to the aborter too. */
  static Rank start(Control control, Class<?> application, Aborter aborter) {
    Rank rank = null;
    try {
      rank = new Rank(control, application, aborter);
      rank.join();
      return rank;
    } catch (RuntimeException | Error failure) {
      aborter.abort(1, failure);
      if (rank != null) {
        rank.close();
      }
      throw failure;
    }
  }

  private void join() {
    control.onFailure(
        () -> {
          router.abandon();
          engine.stop(new MpiException(ErrorClass.PROC_ABORTED, "the job has failed"));
        });
    control.onSurvey(this::report);
    Optional<String> port = control.parent();
    if (port.isPresent()) {
      parent = world.processes().connect(port.get(), 0);
      parent.setName("MPI_COMM_PARENT");
    }
    observers.begin();
  }

  void intercept(@Nullable Interception interception) {
    this.interception = interception;
    firstThread = interception == null ? starter : null;
  }

  /** All ranks make these in the same order, so their ids agree with no exchange. */
  private Comm builtIn(String name, int[] peers, int rank) {
    int[] ids = new int[peers.length];
    Arrays.fill(ids, contextIds.take());
    var comm = new Comm(this, new Context(new Members(peers), null, rank, ids), null);
    comm.setName(name);
    return comm;
  }

  /** Runs a program, and returns whether it succeeded. Any failure goes to the aborter. */
  boolean run(Program program) {
    try {
      program.run(world);
      deleteAttributes();
      if (relations != null) {
        relations.withdraw();
      }
      ending.finalizeRank();
      return true;
    } catch (Throwable failure) {
      files.releaseAll();
      aborter.abort(1, failure);
      return false;
    }
  }

  /**
   * Runs the delete callbacks while MPI still works: those of self first, as the standard asks.
   * Then closes the open files, to which the callbacks may have written.
   */
  void deleteAttributes() {
    self.attributes().clear();
    world.attributes().clear();
    files.closeAll();
  }

  /** Ends in good order. */
  void end() {
    leaveOtherJobs();
    close();
    control.finish();
  }

  /** Says goodbye to the ranks of other jobs, and lets those that it has spawned go on alone. */
  void leaveOtherJobs() {
    if (relations != null) {
      relations.leave();
    }
  }

  /** Frees all that the rank has, with no word to anyone. */
  void close() {
    if (relations != null) {
      relations.close();
    }
    engine.close();
  }

  synchronized Relations relations() {
    Relations others = relations;
    if (others == null) {
      others = new Relations(control, engine, router);
      relations = others;
    }
    return others;
  }

  /** Keeps a context's ranks of other jobs until an id is freed. A mere lane keeps none. */
  void hold(int id, Context context) {
    if (relations != null && contextIds.isTaken(id)) {
      engine.guests().hold(id, context);
    }
  }

  /** Takes note of a new communicator. */
  void hold(Context context, Dossier dossier) {
    if (contextIds.isTaken(context.id())) {
      dossiers.add(dossier);
    }
    hold(context.id(), context);
  }

  /** Answers the launcher's survey. */
  private String report(boolean detailed) {
    boolean hasOtherJobs = relations != null && relations.isActive();
    // A survey comes once a second, which spares each rank a thread for this.
    observers.lookForFlightRecorder();
    return new Examiner(engine, dossiers, world.size(), ending.isUnderWay(), hasOtherJobs)
        .report(detailed)
        .encode();
  }

  /** Frees a context id. */
  void free(int id) {
    dossiers.close(id);
    contextIds.free(id);
    if (relations != null) {
      engine.guests().release(id);
    }
  }

  /** Returns whether a peer is of this rank's job. Those come first in the engine's table. */
  boolean isOfOwnJob(int peer) {
    return peer < control.size();
  }

  int programNumber() {
    return control.program();
  }

  /** Returns a number that the ranks of one host share. */
  int host() {
    return router.hosts().of(control.rank());
  }

  void countRequests(int change) {
    if (Thread.currentThread() == starter) {
      startersRequests += change;
    } else {
      otherRequests.addAndGet(change);
    }
  }

  long unawaitedRequests() {
    return startersRequests + otherRequests.get();
  }

  /** Returns the calling thread's workspace. */
  Workspace workspace() {
    return Thread.currentThread() == firstThread ? firstWorkspace : otherWorkspace();
  }

  private Workspace otherWorkspace() {
    if (interception != null && interception.isInside()) {
      return new Workspace(); // The intercepted call is using the thread's own.
    }
    Workspace workspace = workspaces.get();
    if (workspace == null) {
      workspace = new Workspace();
      workspaces.set(workspace);
    }
    return workspace;
  }
}
