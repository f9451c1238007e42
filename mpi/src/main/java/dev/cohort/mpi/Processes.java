package dev.cohort.mpi;

import dev.cohort.mpi.dynamic.Doorway;
import dev.cohort.mpi.dynamic.SocketLine;
import java.net.Socket;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts other jobs, and meets those that run: a view of a communicator, from {@link
 * Comm#processes}. All ranks of the communicator make a call that has a root, and only the root's
 * other arguments count. The result is an intercommunicator, and a failure is thrown on all ranks.
 *
 * <p>An interrupt of the root withdraws a call that waits for the other side, as does its {@link
 * Request#cancel} of a nonblocking one, which then counts as cancelled on all ranks.
 */
public final class Processes {
  private final Comm comm;

  Processes(Comm comm) {
    this.comm = comm;
  }

  /** Starts a job, and returns once all its ranks have started MPI: {@code MPI_Comm_spawn}. */
  public Comm spawn(@Nullable Launch program, int root) {
    return Encounter.spawning(comm, "spawn", listOf(program), root).run();
  }

  /** Starts a {@link #spawn}, and returns at once. */
  public ValueRequest<Comm> spawnAsync(@Nullable Launch program, int root) {
    return Encounter.spawning(comm, "spawnAsync", listOf(program), root).start();
  }

  /**
   * Starts several programs as one job, whose world has their ranks in order: {@code
   * MPI_Comm_spawn_multiple}.
   */
  public Comm spawnMultiple(@Nullable List<Launch> programs, int root) {
    return Encounter.spawning(comm, "spawnMultiple", programs, root).run();
  }

  /** Starts a {@link #spawnMultiple}, and returns at once. */
  public ValueRequest<Comm> spawnMultipleAsync(@Nullable List<Launch> programs, int root) {
    return Encounter.spawning(comm, "spawnMultipleAsync", programs, root).start();
  }

  private static List<Launch> listOf(@Nullable Launch program) {
    return program == null ? List.of() : List.of(program);
  }

  /**
   * Returns the intercommunicator with the ranks that spawned this job, or null if none did or it
   * has been closed: {@code MPI_Comm_get_parent}.
   */
  public @Nullable Comm parent() {
    Comm parent = comm.owner.parent;
    return parent == null || parent.isClosed() ? null : parent;
  }

  /** Returns which of its job's programs this rank runs, from 0: the standard's APPNUM. */
  public int programNumber() {
    return comm.owner.programNumber();
  }

  /** Opens a port on this rank, for jobs on any host: {@code MPI_Open_port}. */
  public Port openPort() {
    return local("openPort", () -> new Port(comm.owner.relations(), false));
  }

  /**
   * Opens a port for jobs on this host. It listens only on loopback, unless the user says where.
   */
  public Port openLocalPort() {
    return local("openLocalPort", () -> new Port(comm.owner.relations(), true));
  }

  /**
   * Waits for the next group that connects to a port of the root's: {@code MPI_Comm_accept}. One
   * that dies or gives up meanwhile is passed over.
   */
  public Comm accept(@Nullable Port port, int root) {
    return Encounter.accepting(comm, "accept", port, root).run();
  }

  /** Starts an {@link #accept}, and returns at once. */
  public ValueRequest<Comm> acceptAsync(@Nullable Port port, int root) {
    return Encounter.accepting(comm, "acceptAsync", port, root).start();
  }

  /** Calls a port by its name, and waits to be accepted: {@code MPI_Comm_connect}. */
  public Comm connect(@Nullable String portName, int root) {
    return calling("connect", portName, root).run();
  }

  /** Starts a {@link #connect}, and returns at once. */
  public ValueRequest<Comm> connectAsync(@Nullable String portName, int root) {
    return calling("connectAsync", portName, root).start();
  }

  private Encounter calling(String call, @Nullable String portName, int root) {
    return new Encounter(comm, call, root, ErrorClass.PORT, () -> Doorway.call(portName));
  }

  /**
   * Joins this rank alone to the rank at the other end of a socket, which makes the same call:
   * {@code MPI_Comm_join}. Nothing may be on its way in the socket, and nothing is afterwards.
   */
  public Comm join(Socket socket) {
    return new Encounter(comm, "join", 0, ErrorClass.PORT, () -> SocketLine.borrowing(socket))
        .runAlone();
  }

  /**
   * Lets this user's jobs on this host find a port by a name: {@code MPI_Publish_name}. It lasts
   * until it is unpublished, or this rank ends or dies.
   */
  public void publish(String service, String portName) {
    local("publish", () -> comm.owner.relations().names.publish(service, portName));
  }

  /** Returns the name of the port that is published for a service: {@code MPI_Lookup_name}. */
  public String lookUp(String service) {
    return local("lookUp", () -> comm.owner.relations().names.lookUp(service));
  }

  /** Withdraws a name that this rank has published: {@code MPI_Unpublish_name}. */
  public void unpublish(String service) {
    local("unpublish", () -> comm.owner.relations().names.unpublish(service));
  }

  private void local(String call, Runnable body) {
    local(call, Interception.returning(body));
  }

  private <T> T local(String call, Supplier<T> body) {
    return Encounter.asOneCall(comm, call, Mpi.UNDEFINED, body);
  }
}
