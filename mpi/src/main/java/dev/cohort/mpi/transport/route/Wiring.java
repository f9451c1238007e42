package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.shm.SharedMemory;
import dev.cohort.mpi.transport.tcp.Card;
import dev.cohort.mpi.transport.tcp.Secret;
import dev.cohort.mpi.transport.tcp.Settings;
import dev.cohort.mpi.transport.tcp.Tcp;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A rank's part in setting up its job's transports. A job that is known to be on one host needs one
 * barrier and no socket. Any other first tells its hosts and its secret, and then its cards.
 */
public final class Wiring {
  private static final String SECRET_KEY = "secret";

  private final Control control;
  private final Consumer<MpiException> abort;
  private final Settings settings;
  private final boolean forcesTcp;

  /** Reads the user's settings. The abort ends the job when one of its ranks is out of reach. */
  public Wiring(Control control, Consumer<MpiException> abort) {
    this.abort = abort;
    this.control = control;
    try {
      settings = Settings.fromProperties();
      forcesTcp = forcesTcp();
    } catch (MpiException e) {
      throw refusal(e);
    }
  }

  /** Returns whether the user wants no shared memory. */
  public static boolean forcesTcp() {
    String transport = System.getProperty("cohort.transport", "auto");
    if (!transport.equals("auto") && !transport.equals("tcp")) {
      throw new MpiException(
          ErrorClass.ARG, "--transport " + transport + " is unknown: there are auto and tcp");
    }
    return transport.equals("tcp");
  }

  /** Returns the rank's transport, once all ranks of the job have theirs. */
  public Router connect() {
    try {
      String pretended = System.getProperty("cohort.pretendHosts");
      if (control.isOnOneHost() && (control.size() == 1 || (!forcesTcp && pretended == null))) {
        Hosts one = Hosts.one(control.size());
        return open(one, one);
      }
      Hosts real = exchange();
      Hosts hosts =
          forcesTcp ? Hosts.apart(real.size()) : pretended != null ? real.split(pretended) : real;
      return open(hosts, real);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.OTHER, "cannot join the job: " + e.getMessage(), e);
    }
  }

  private Hosts exchange() throws IOException {
    if (control.rank() == 0) {
      control.put(SECRET_KEY, Secret.draw().reveal());
    }
    if (!control.isOnOneHost()) {
      Hosts.publish(control);
    }
    control.barrier();
    return control.isOnOneHost() ? Hosts.one(control.size()) : Hosts.published(control);
  }

  /** Opens the transports for some hosts, which may be parts of the real ones. */
  private Router open(Hosts hosts, Hosts real) throws IOException {
    int rank = control.rank();
    Path file = control.folder().resolve(hosts.isOne() ? "memory" : "memory-" + hosts.of(rank));
    int[] neighbors = hosts.ranksWith(rank);
    List<Address> members = new ArrayList<>();
    for (int neighbor : neighbors) {
      members.add(new Address(control.job(), neighbor));
    }
    var self = new Address(control.job(), rank);
    var memory = new SharedMemory(file, self, members);
    memory.setCrowded(control.isCrowded());
    Tcp tcp = null;
    try {
      if (!hosts.isOne()) {
        tcp = newTcp(self, memory.doorbell());
        control.put(cardKey(self), listen(tcp, real.isOne()).text());
      }
      if (tcp == null && control.isOnOneHost()) {
        control.meet();
      } else {
        control.barrier();
      }
    } catch (IOException | RuntimeException e) {
      var router = new Router(hosts, settings, memory, tcp);
      router.abandon();
      router.close();
      throw e;
    }
    if (tcp != null && !real.isOne() && real.of(rank) == rank) {
      tcp.watch(new Address(control.job(), real.after(rank)));
    }
    if (hosts.of(rank) == rank) {
      // All ranks have it mapped, and without a name it cannot outlive them. Windows refuses.
      var _ = file.toFile().delete();
      if (settings.verbose() && neighbors.length > 1) {
        System.err.println("cohort: ranks " + Arrays.toString(neighbors) + " share memory");
      }
    }
    return new Router(hosts, settings, memory, tcp);
  }

  private static Card listen(Tcp tcp, boolean loopback) throws IOException {
    try {
      return tcp.listen(loopback);
    } catch (BindException | MpiException e) {
      throw refusal(e);
    }
  }

  /**
   * A setting that cannot be met is no fault of the program's, so it aborts with no stack trace.
   */
  private static MpiException refusal(Exception cause) {
    return new MpiException(
        ErrorClass.PROC_ABORTED, "on " + HostName.get() + ", " + cause.getMessage(), cause);
  }

  private Tcp newTcp(Address self, Doorbell doorbell) throws IOException {
    return new Tcp(
        self,
        control.size(),
        settings,
        Secret.parse(control.get(SECRET_KEY)),
        doorbell,
        peer -> Card.parse(control.get(cardKey(peer))),
        new LateAbort(abort));
  }

  private static String cardKey(Address rank) {
    return "card-" + rank.rank();
  }
}
