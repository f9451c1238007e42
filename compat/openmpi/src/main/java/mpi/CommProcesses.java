package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Launch;
import dev.cohort.mpi.Port;
import dev.cohort.mpi.Processes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls of an {@link Intracomm} that start other jobs, or meet them. */
public abstract sealed class CommProcesses extends Comm permits Intracomm {
  /** This API knows a port only by its name. */
  private static final Map<String, Port> PORTS = new ConcurrentHashMap<>();

  CommProcesses(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Open_port}. */
  public static String openPort() throws MPIException {
    Port port = Guard.global().get(() -> own().openPort());
    PORTS.put(port.name(), port);
    return port.name();
  }

  /** The same; the hints change nothing. */
  public static String openPort(Info info) throws MPIException {
    return openPort();
  }

  /** {@code MPI_Close_port}. */
  public static void closePort(String name) throws MPIException {
    Guard.global().run(() -> Guard.live(PORTS.remove(name), ErrorClass.PORT, "port").close());
  }

  /** {@code MPI_Comm_accept}. */
  public final Intercomm accept(@Nullable String port, int root) throws MPIException {
    return joined(() -> core().processes().accept(port == null ? null : PORTS.get(port), root));
  }

  /** The same; the hints change nothing. */
  public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
    return accept(port, root);
  }

  /** {@code MPI_Comm_connect}. */
  public final Intercomm connect(@Nullable String port, int root) throws MPIException {
    return joined(() -> core().processes().connect(port, root));
  }

  /** The same; the hints change nothing. */
  public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
    return connect(port, root);
  }

  /** {@code MPI_Publish_name}. */
  public static void publishName(String service, String port) throws MPIException {
    Guard.global().run(() -> own().publish(service, port));
  }

  /** The same; the hints change nothing. */
  public static void publishName(String service, Info info, String port) throws MPIException {
    publishName(service, port);
  }

  /** {@code MPI_Unpublish_name}. */
  public static void unpublishName(String service, String port) throws MPIException {
    Guard.global().run(() -> own().unpublish(service));
  }

  /** The same; the hints change nothing. */
  public static void unpublishName(String service, Info info, String port) throws MPIException {
    unpublishName(service, port);
  }

  /** {@code MPI_Lookup_name}. */
  public static String lookupName(String service) throws MPIException {
    return Guard.global().get(() -> own().lookUp(service));
  }

  /** The same; the hints change nothing. */
  public static String lookupName(String service, Info info) throws MPIException {
    return lookupName(service);
  }

  /**
   * Starts a {@code java} command, with the hints {@code host} and {@code wdir}: {@code
   * MPI_Comm_spawn}.
   */
  public final Intercomm spawn(
      String command,
      String @Nullable [] argv,
      int maxprocs,
      Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return spawnMultiple(
        new String[] {command},
        argv == null ? null : new String[][] {argv},
        new int[] {maxprocs},
        new Info[] {info},
        root,
        errcodes);
  }

  /** {@code MPI_Comm_spawn_multiple}. */
  public final Intercomm spawnMultiple(
      String[] commands,
      String @Nullable [][] argv,
      int[] maxprocs,
      Info[] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    List<Launch> programs = new ArrayList<>();
    for (int i = 0; getRank() == root && i < commands.length; i++) {
      String[] words = argv == null || argv[i] == null ? new String[0] : argv[i];
      programs.add(JavaCommands.launch(commands[i], words, maxprocs[i], Info.hintsOf(info[i])));
    }
    int[] codes = errcodes == null ? new int[0] : errcodes;
    Arrays.fill(codes, MPI.ERR_SPAWN);
    Intercomm children = joined(() -> core().processes().spawnMultiple(programs, root));
    Arrays.fill(codes, MPI.SUCCESS);
    return children;
  }

  private Intercomm joined(Supplier<dev.cohort.mpi.Comm> call) throws MPIException {
    return new Intercomm(guard.get(call), guard.handler);
  }

  private static Processes own() {
    return MPI.COMM_SELF.core().processes();
  }
}
