package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Transport;
import dev.cohort.mpi.transport.shm.Seats;
import dev.cohort.mpi.transport.shm.SharedMemory;
import dev.cohort.mpi.transport.tcp.Settings;
import dev.cohort.mpi.transport.tcp.Tcp;
import org.jspecify.annotations.Nullable;

/**
 * A rank's transports within its job as one: shared memory with the ranks of its host, and TCP with
 * the rest. A job on one host has no socket to poll.
 */
public final class Router implements Transport {
  private final Hosts hosts;
  private final Settings settings;
  private final SharedMemory memory;
  private final @Nullable Tcp tcp;

  Router(Hosts hosts, Settings settings, SharedMemory memory, @Nullable Tcp tcp) {
    this.hosts = hosts;
    this.settings = settings;
    this.memory = memory;
    this.tcp = tcp;
  }

  /** Returns which ranks of this job share memory. */
  public Hosts hosts() {
    return hosts;
  }

  /** Returns whether the job is on one host that has too few processors. All ranks agree. */
  public boolean isCrowd() {
    return hosts.isOne() && memory.isCrowded();
  }

  /** Returns the seats of this host's ranks. */
  public Seats seats() {
    return memory.seats();
  }

  /** Returns what the user has said about the network. */
  public Settings settings() {
    return settings;
  }

  /**
   * Keeps {@link #close} from waiting for peers, since the job has failed. Any thread may call it.
   */
  public void abandon() {
    if (tcp != null) {
      tcp.abandon();
    }
  }

  @Override
  public Link connect(Address receiver) {
    return tcp == null || memory.sharesMemory(receiver)
        ? memory.connect(receiver)
        : tcp.connect(receiver);
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    boolean any = memory.poll(acceptor);
    return (tcp != null && tcp.poll(acceptor)) || any;
  }

  @Override
  public long balance() {
    return tcp == null ? 0 : tcp.balance();
  }

  @Override
  public void prepare() {
    memory.prepare();
  }

  @Override
  public void spread() {
    memory.spread();
  }

  @Override
  public void rest() {
    if (tcp != null) {
      tcp.rest();
    }
  }

  @Override
  public boolean sharesMemory(Address rank) {
    return memory.sharesMemory(rank);
  }

  @Override
  public Doorbell doorbell() {
    return memory.doorbell();
  }

  @Override
  public void close() {
    if (tcp != null) {
      tcp.close();
    }
    // Last, since it holds the doorbell.
    memory.close();
  }
}
