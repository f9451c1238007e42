package dev.cohort.mpi;

import dev.cohort.mpi.collective.Agenda;
import dev.cohort.mpi.collective.Meetings;
import dev.cohort.mpi.diagnosis.Dossier;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.engine.SendBuffer;
import dev.cohort.mpi.plan.Neighbors;
import java.io.ObjectInputFilter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks, or two, and a space for their messages that no other communicator shares:
 * {@code MPI_Comm}. Its calls on data are in its superclasses, and block.
 *
 * <p>Any thread may call at any time, as with {@code MPI_THREAD_MULTIPLE}, except that the
 * collective calls on one communicator must be made one after another.
 */
public sealed class Comm extends Shorthands implements AutoCloseable
    permits CartComm, GraphComm, DistGraphComm {
  final Rank owner;
  final Engine engine;
  final Context context;
  final Agenda agenda = new Agenda();
  final Recipes recipes = new Recipes();
  final Dossier dossier;
  final Shortcut shortcut;
  final ObjectMessages objects;
  final SendBuffer sendBuffer;
  final AtomicInteger partitionTags = new AtomicInteger();

  private final Deferred<Request> async = new Deferred<>(this, false);
  private final Deferred<PersistentRequest> persistent = new Deferred<>(this, true);
  private final Attributes attributes = new Attributes(this);
  private final boolean builtIn;
  private volatile ErrorHandler errorHandler;

  private volatile Map<String, String> info = Map.of();
  private @Nullable Comm bothGroups;
  private @Nullable Meetings meetings;
  private boolean freed;

  /** Makes a communicator that inherits its parent's error handler and object filter. */
  Comm(Rank owner, Context context, @Nullable Comm parent) {
    this.owner = owner;
    this.context = context;
    engine = owner.engine;
    shortcut = new Shortcut(this);
    objects = parent == null ? new ObjectMessages(owner.application) : parent.objects.copy();
    errorHandler = parent == null ? ErrorHandler.THROW : parent.errorHandler;
    sendBuffer = new SendBuffer(engine, owner.sendBuffer);
    builtIn = parent == null;
    dossier = new Dossier(context, agenda);
    owner.hold(context, dossier);
  }

  /** Returns the caller's rank, from 0: {@code MPI_Comm_rank}. */
  public final int rank() {
    return context.rank();
  }

  /** Returns the number of ranks in the caller's group: {@code MPI_Comm_size}. */
  public final int size() {
    return context.size();
  }

  /** Returns the caller's group: {@code MPI_Comm_group}. */
  public final Group group() {
    return new Group(owner, context.local());
  }

  /** Returns the communicator that has only the caller: {@code MPI_COMM_SELF}. */
  @SuppressWarnings("SelfAlwaysReturnsThis") // The name is the standard's.
  public final Comm self() {
    return owner.self;
  }

  /** Returns this rank's shared heap. Its errors go to this communicator's handler. */
  public final SharedHeap heap() {
    return new SharedHeap(this);
  }

  /** Returns a barrier for some distinct ranks, in any order. No other rank need call this. */
  public final BarrierGroup barrierGroup(int... ranks) {
    return new BarrierGroup(this, ranks);
  }

  /** Returns a view whose calls start other jobs, or meet them. */
  public final Processes processes() {
    return new Processes(this);
  }

  /** Returns a view whose calls start their operation and return at once: {@code MPI_I...}. */
  public final Deferred<Request> async() {
    return async;
  }

  /** Returns a view whose calls prepare an operation for many starts: {@code MPI_..._init}. */
  public final Deferred<PersistentRequest> persistent() {
    return persistent;
  }

  /**
   * Prepares to send a buffer in equal partitions: {@code MPI_Psend_init}. It matches only {@link
   * #receivePartitioned}, in the order in which both were made.
   */
  public final PartitionedSend sendPartitioned(
      Buf<?> data, int partitions, int destination, int tag) {
    return PartitionedSend.of(this, data, partitions, destination, tag);
  }

  /**
   * Prepares to receive a buffer in equal partitions: {@code MPI_Precv_init}. It must be as long as
   * the sender's, but may have another number of partitions. There are no wildcards.
   */
  public final PartitionedReceive receivePartitioned(
      Buf<?> into, int partitions, int source, int tag) {
    return PartitionedReceive.of(this, into, partitions, source, tag);
  }

  /**
   * Has a filter decide about classes in objects that arrive on this communicator, and on those
   * made from it later. Where the filter is undecided, the default limits apply.
   */
  public final void objectFilter(ObjectInputFilter filter) {
    objects.allow(filter);
  }

  /**
   * Limits the bytes that this communicator's buffered sends may hold, counting 128 more for each
   * message: {@code MPI_Comm_attach_buffer}. The default is a quarter of the heap.
   */
  public final void limitSendBuffer(long bytes) {
    if (bytes < 0) {
      throw fail(ErrorClass.COUNT, "limitSendBuffer", bytes + " is negative");
    }
    sendBuffer.limit(bytes);
  }

  /** Waits until the buffered sends so far have gone: {@code MPI_Comm_flush_buffer}. */
  public final void flushSendBuffer() {
    if (Interception.sees(this)) {
      Interception.around(this, "flushSendBuffer", this::flushSendBuffer);
      return;
    }
    sendBuffer.flush();
  }

  /** Starts to wait for the buffered sends so far: {@code MPI_Comm_iflush_buffer}. */
  public final Request flushSendBufferAsync() {
    if (Interception.sees(this)) {
      return Interception.around(
          this, "flushSendBufferAsync", Interceptor.Mode.NONBLOCKING, this::flushSendBufferAsync);
    }
    return async.generalized(new Flush(sendBuffer.pending()));
  }

  /**
   * Returns a new communicator with the same ranks and topology, and the attributes that ask to be
   * copied, but no hints. All ranks call it: {@code MPI_Comm_dup}.
   */
  public Comm duplicate() {
    Comm copy = sibling(Creation.duplicate(this, "duplicate"));
    try {
      attributes.copyTo(copy.attributes);
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
    return copy;
  }

  /** Starts to make a {@link #duplicate} of this as it is now: {@code MPI_Comm_idup}. */
  public final ValueRequest<Comm> duplicateAsync() {
    return Creation.duplicateAsync(this);
  }

  /**
   * Returns a new communicator of the ranks that gave the same colour, ordered by key and then by
   * rank. All ranks call it: {@code MPI_Comm_split}. On an intercommunicator, a colour that only
   * one group has gives null.
   *
   * @param color 0 or more, or {@link Mpi#UNDEFINED} to get null
   */
  public final @Nullable Comm split(int color, int key) {
    return child(Creation.split(this, "split", color, key));
  }

  /** Splits by which ranks can share memory: {@code MPI_Comm_split_type}. */
  public final @Nullable Comm splitShared(int key) {
    return child(Creation.splitShared(this, key));
  }

  /**
   * Returns a new communicator of a group's ranks, or null if the caller is not among them. All
   * ranks call it, with the same or disjoint groups: {@code MPI_Comm_create}.
   */
  public final @Nullable Comm create(Group group) {
    return child(Creation.create(this, group));
  }

  /**
   * Returns a new communicator of a group's ranks. Only they need call it, and any other gets null
   * at once: {@code MPI_Comm_create_group}.
   *
   * @param tag the same on all of them, and different from that of any such call that overlaps
   */
  public final @Nullable Comm createGroup(Group group, int tag) {
    if (Interception.sees(this)) {
      return Interception.around(
          this, "createGroup", Mpi.UNDEFINED, tag, () -> createGroup(group, tag));
    }
    requireIntra("createGroup");
    if (tag < 0) {
      throw fail(ErrorClass.TAG, "createGroup", "tag " + tag + " is not 0 or more");
    }
    return group.rank() == Mpi.UNDEFINED ? null : Creation.ofGroup(this, "createGroup", group, tag);
  }

  /**
   * Lays the first ranks out on a grid, and returns null for the others: {@code MPI_Cart_create}.
   *
   * @param dims the ranks along each dimension; zeros are filled in as by {@link CartComm#dims}
   * @param periodic whether each dimension wraps around
   */
  public final @Nullable CartComm cartesian(int[] dims, boolean[] periodic) {
    return CartComm.of(this, dims, periodic);
  }

  /**
   * Lays the first ranks out on a graph that each gives whole, and returns null for the others:
   * {@code MPI_Graph_create}.
   *
   * @param index for each node, where its neighbours end in {@code edges}
   */
  public final @Nullable GraphComm graph(int[] index, int[] edges) {
    return GraphComm.of(this, index, edges);
  }

  /** Makes a graph from each rank's own edges: {@code MPI_Dist_graph_create_adjacent}. */
  public final DistGraphComm adjacentGraph(int[] sources, int[] destinations) {
    return adjacentGraph(sources, null, destinations, null);
  }

  /** The same with a weight for each edge, or null twice for none. */
  public final DistGraphComm adjacentGraph(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    return DistGraphComm.adjacent(this, sources, sourceWeights, destinations, destinationWeights);
  }

  /**
   * Makes a graph of which any rank may give any edges: {@code MPI_Dist_graph_create}. Edge i goes
   * from {@code sources[i]} to {@code destinations[i]}.
   *
   * @param weights one for each edge, or null on all ranks
   */
  public final DistGraphComm distributedGraph(
      int[] sources, int[] destinations, int @Nullable [] weights) {
    return DistGraphComm.general(this, sources, destinations, weights);
  }

  /**
   * Joins this communicator's ranks to another group's, which make the same call on theirs: {@code
   * MPI_Intercomm_create}.
   *
   * @param leader the rank of this group that speaks for it
   * @param bridge a communicator that has both leaders; the others may give null
   * @param remoteLeader the other leader's rank in the bridge
   * @param tag the same for both leaders; it matches none of the bridge's messages
   */
  public final Comm createIntercomm(int leader, @Nullable Comm bridge, int remoteLeader, int tag) {
    if (Interception.sees(this)) {
      return Interception.around(
          this,
          "createIntercomm",
          leader,
          tag,
          () -> createIntercomm(leader, bridge, remoteLeader, tag));
    }
    requireIntra("createIntercomm");
    if (leader < 0 || leader >= size()) {
      throw fail(ErrorClass.RANK, "createIntercomm", "leader " + leader + " is not a rank");
    }
    return Leaders.join(this, leader, bridge, remoteLeader, tag);
  }

  /**
   * Returns whether this joins two groups: {@code MPI_Comm_test_inter}. Destinations and sources
   * are then ranks of the remote group, and collective calls go from each group to the other.
   */
  public final boolean isInter() {
    return context.remote() != null;
  }

  /** Returns the number of ranks in the other group: {@code MPI_Comm_remote_size}. */
  public final int remoteSize() {
    return requireInter("remoteSize").size();
  }

  /** Returns the other group: {@code MPI_Comm_remote_group}. */
  public final Group remoteGroup() {
    return new Group(owner, requireInter("remoteGroup"));
  }

  /**
   * Returns a new communicator of both groups: {@code MPI_Intercomm_merge}.
   *
   * @param high whether this group comes last; if both say the same, Cohort picks the order
   */
  public final Comm merge(boolean high) {
    if (Interception.sees(this)) {
      return Interception.around(this, "merge", Interceptor.Mode.BLOCKING, () -> merge(high));
    }
    requireInter("merge");
    return new Comm(owner, Creation.merge(this, high), this);
  }

  /** Compares two communicators and their groups: {@code MPI_Comm_compare}. */
  public final Comparison compare(Comm other) {
    if (this == other || isInter() != other.isInter()) {
      return this == other ? Comparison.IDENTICAL : Comparison.UNEQUAL;
    }
    Comparison local = group().compare(other.group());
    Comparison remote = isInter() ? remoteGroup().compare(other.remoteGroup()) : local;
    Comparison farther = local.compareTo(remote) > 0 ? local : remote;
    return farther == Comparison.IDENTICAL ? Comparison.CONGRUENT : farther;
  }

  /** Returns the name, which is empty until it is set: {@code MPI_Comm_get_name}. */
  public final String name() {
    return dossier.name;
  }

  /** Names this on the calling rank: {@code MPI_Comm_set_name}. */
  public final void setName(String name) {
    dossier.name = name;
  }

  /** Returns the hints that have been set: {@code MPI_Comm_get_info}. */
  public final Map<String, String> info() {
    return info;
  }

  /** Adds hints, none of which changes what Cohort does: {@code MPI_Comm_set_info}. */
  public final synchronized void setInfo(Map<String, String> hints) {
    Map<String, String> merged = new HashMap<>(info);
    merged.putAll(hints);
    info = Map.copyOf(merged);
  }

  /** Returns the values that are cached on this communicator. */
  public final Attributes attributes() {
    return attributes;
  }

  /** Returns the error handler: {@code MPI_Comm_get_errhandler}. */
  public final ErrorHandler errorHandler() {
    return errorHandler;
  }

  /** Sets the handler for this and what is made from it later: {@code MPI_Comm_set_errhandler}. */
  public final void setErrorHandler(ErrorHandler handler) {
    errorHandler = handler;
  }

  /**
   * Passes an error to the handler, and returns it for throwing: {@code MPI_Comm_call_errhandler}.
   */
  public final MpiException raise(MpiException error) {
    errorHandler.handle(this, error);
    return error;
  }

  /**
   * Has an interceptor see the calls of this rank, on all its communicators, or none if it is null.
   * Other threads should make no calls meanwhile.
   */
  public final void intercept(@Nullable Interceptor interceptor) {
    owner.observers.install(interceptor);
  }

  /**
   * Deletes the attributes and frees this communicator: {@code MPI_Comm_free}. It waits for no
   * other rank, and operations that have started complete as usual. The world and self stay open.
   */
  @Override
  public final void close() {
    if (Interception.sees(this)) {
      Interception.around(this, "close", this::close);
      return;
    }
    if (!builtIn && !freed) {
      try {
        attributes.clear();
      } finally {
        freed = true;
        shortcut.close();
        recipes.clear();
        if (meetings != null) {
          meetings.close();
        }
        owner.free(context.id());
      }
    }
  }

  /**
   * Waits until this communicator's operations are done and all its ranks have made this call, and
   * closes it: {@code MPI_Comm_disconnect}. If a rank has died, it closes and then throws.
   */
  public final void disconnect() {
    if (builtIn) {
      throw fail(ErrorClass.COMM, "disconnect", "the world and self stay open");
    }
    Encounter.disconnect(this);
  }

  /**
   * Ends the whole job with an exit status, and tells the user why: {@code MPI_Abort}.
   *
   * @return never; write {@code throw world.abort(...)} where the compiler needs to know that
   */
  public final MpiException abort(int status, String why) {
    var cause = new MpiException(ErrorClass.PROC_ABORTED, why);
    owner.aborter.abort(status, cause);
    throw cause;
  }

  @Override
  public String toString() {
    return "rank " + rank() + " of " + size() + (isInter() ? ", facing " + remoteSize() : "");
  }

  /** Returns the number of ranks that this one sends to and receives from. */
  final int partners() {
    return context.partners().size();
  }

  /** Returns a communicator with this one's topology, in another context. */
  Comm sibling(Context other) {
    return new Comm(owner, other, this);
  }

  /** Returns this rank's edges, if there is a topology. */
  @Nullable Neighbors neighbors() {
    return null;
  }

  /** Returns a communicator for the library's own messages, whose errors are this one's. */
  final Comm hidden(Context other) {
    var hidden = new Comm(owner, other, this);
    hidden.errorHandler = (_, error) -> errorHandler.handle(this, error);
    return hidden;
  }

  /** Like {@link #hidden}, but no handler sees its errors: they are for the caller to raise. */
  final Comm unhandled(Context other) {
    var unhandled = new Comm(owner, other, this);
    unhandled.errorHandler = ErrorHandler.THROW;
    return unhandled;
  }

  /** Returns a communicator on which a collective call has all ranks of this one. */
  final Comm bothGroups() {
    if (!isInter() || freed) {
      return this;
    }
    if (bothGroups == null) {
      bothGroups = hidden(Creation.bothGroups(this));
    }
    return bothGroups;
  }

  final synchronized Meetings meetings() {
    if (meetings == null) {
      Context lane = context.in(Context.Lane.BARRIER_GROUPS);
      meetings = new Meetings(engine, owner.heap, lane, owner.world.size());
    }
    return meetings;
  }

  private @Nullable Comm child(@Nullable Context other) {
    return other == null ? null : new Comm(owner, other, this);
  }

  final boolean isClosed() {
    return freed;
  }

  final void requireLive() {
    if (freed) {
      throw new MpiException(ErrorClass.COMM, "the communicator has been closed");
    }
  }

  final void requireLive(String call) {
    try {
      requireLive();
    } catch (MpiException e) {
      throw raise(call, e);
    }
  }

  final void requireIntra(String call) {
    if (isInter()) {
      throw fail(ErrorClass.COMM, call, "this is an intercommunicator");
    }
  }

  private Members requireInter(String call) {
    Members remote = context.remote();
    if (remote == null) {
      throw fail(ErrorClass.COMM, call, "this is not an intercommunicator");
    }
    return remote;
  }

  final MpiException fail(ErrorClass errorClass, String call, String why) {
    return raise(DataChecks.failure(errorClass, call, why));
  }

  /** Raises an error from below, with the call's name and the caller's stack. */
  final MpiException raise(String call, MpiException error) {
    return raise(DataChecks.in(call, error));
  }

  @Override
  final Comm comm() {
    return this;
  }
}
