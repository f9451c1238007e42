package mpi;

import dev.cohort.compat.BufferedSends;
import dev.cohort.compat.Dialect;
import dev.cohort.compat.Host;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.Mpi;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;

/**
 * Starts and ends MPI, and holds the constants. Few of those are final, as in MPJ Express, but
 * changing one changes nothing that the library does.
 */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Init sets the communicators.
public class MPI {
  static final Dialect DIALECT = new Dialect(-2, -2, -3, Mpi.ROOT, -1);
  static final BufferedSends BUFFERED = new BufferedSends();

  /** What a launcher may give as the third argument. */
  private static final Set<String> DEVICES =
      Set.of("niodev", "smpdev", "hybdev", "mxdev", "native");

  private static final int LAUNCHER_ARGUMENTS = 3;

  public static final boolean DEBUG = true;
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();
  public static boolean isOldSelected;

  public static Intracomm COMM_WORLD;
  public static Comm COMM_SELF;

  /** It is null, like every communicator that a rank is left out of. */
  public static Comm COMM_NULL;

  public static Group GROUP_NULL;
  public static Group GROUP_EMPTY = new Group(dev.cohort.mpi.Group.EMPTY);
  public static Request REQUEST_NULL = new Request();

  public static int ANY_SOURCE = DIALECT.anySource();
  public static int ANY_TAG = DIALECT.anyTag();
  public static int PROC_NULL = DIALECT.procNull();
  public static int UNDEFINED = DIALECT.undefined();
  public static Status EMPTY_STATUS = Status.empty();

  public static Datatype NULL = Datatype.marker(Bounds.NONE);
  public static Datatype BYTE = Datatype.basic(1, dev.cohort.mpi.Datatype.BYTE);
  public static Datatype CHAR = Datatype.basic(2, dev.cohort.mpi.Datatype.CHAR);
  public static Datatype SHORT = Datatype.basic(3, dev.cohort.mpi.Datatype.SHORT);
  public static Datatype BOOLEAN = Datatype.basic(4, dev.cohort.mpi.Datatype.BOOLEAN);
  public static Datatype INT = Datatype.basic(5, dev.cohort.mpi.Datatype.INT);
  public static Datatype LONG = Datatype.basic(6, dev.cohort.mpi.Datatype.LONG);
  public static Datatype FLOAT = Datatype.basic(7, dev.cohort.mpi.Datatype.FLOAT);
  public static Datatype DOUBLE = Datatype.basic(8, dev.cohort.mpi.Datatype.DOUBLE);
  public static Datatype PACKED = Datatype.basic(Datatype.PACKED, dev.cohort.mpi.Datatype.BYTE);
  public static Datatype OBJECT = Datatype.basic(Datatype.OBJECT, dev.cohort.mpi.Datatype.INT);
  public static Datatype LB = Datatype.marker(Bounds.LOWER_MARK);
  public static Datatype UB = Datatype.marker(Bounds.UPPER_MARK);
  public static Datatype SHORT2 = Datatype.Contiguous(2, SHORT);
  public static Datatype INT2 = Datatype.Contiguous(2, INT);
  public static Datatype LONG2 = Datatype.Contiguous(2, LONG);
  public static Datatype FLOAT2 = Datatype.Contiguous(2, FLOAT);
  public static Datatype DOUBLE2 = Datatype.Contiguous(2, DOUBLE);

  public static Op MAX = new Op(dev.cohort.mpi.Op.MAX, 1);
  public static Op MIN = new Op(dev.cohort.mpi.Op.MIN, 2);
  public static Op SUM = new Op(dev.cohort.mpi.Op.SUM, 3);
  public static Op PROD = new Op(dev.cohort.mpi.Op.PRODUCT, 4);
  public static Op LAND = new Op(dev.cohort.mpi.Op.LOGICAL_AND, 5);
  public static Op BAND = new Op(dev.cohort.mpi.Op.BITWISE_AND, 6);
  public static Op LOR = new Op(dev.cohort.mpi.Op.LOGICAL_OR, 7);
  public static Op BOR = new Op(dev.cohort.mpi.Op.BITWISE_OR, 8);
  public static Op LXOR = new Op(dev.cohort.mpi.Op.LOGICAL_XOR, 9);
  public static Op BXOR = new Op(dev.cohort.mpi.Op.BITWISE_XOR, 10);
  public static Op MAXLOC = new Op(dev.cohort.mpi.Op.MAXLOC, 11);
  public static Op MINLOC = new Op(dev.cohort.mpi.Op.MINLOC, 12);

  public static int THREAD_SINGLE = 1;
  public static int THREAD_FUNNELED = 2;
  public static int THREAD_SERIALIZED = 3;
  public static int THREAD_MULTIPLE = 4;

  public static int BSEND_OVERHEAD = 128;
  public static int SEND_OVERHEAD;
  public static int RECV_OVERHEAD;

  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static int GRAPH = 1;
  public static int CART = 2;

  public static int TAG_UB = 0;
  public static int HOST = 1;
  public static int IO = 2;

  public static Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
  public static Errhandler ERRORS_RETURN = Errhandler.RETURN;

  private static volatile boolean initialized;
  private static Thread mainThread;

  public MPI() {}

  /**
   * Starts MPI, unless it is running: {@code MPI_Init}.
   *
   * @param args those of {@code main}, which the launcher begins with three of its own
   * @return the user's arguments
   * @throws MPIException if no launcher started the program, which may then run serially
   */
  public static synchronized String[] Init(String[] args) throws MPIException {
    boolean launched =
        args.length >= LAUNCHER_ARGUMENTS && DEVICES.contains(args[LAUNCHER_ARGUMENTS - 1]);
    if (!initialized) {
      if (!launched) {
        throw new MPIException(
            "MPI.Init needs the arguments that main gets from mpjrun.sh or cohort run --api mpj");
      }
      dev.cohort.mpi.Comm world = Errhandler.get(Mpi::init);
      COMM_WORLD = Intracomm.of(world);
      COMM_SELF = Intracomm.of(world.self());
      COMM_WORLD.attributes.put(TAG_UB, Integer.MAX_VALUE);
      COMM_WORLD.attributes.put(HOST, PROC_NULL);
      COMM_WORLD.attributes.put(IO, world.rank());
      mainThread = Thread.currentThread();
      initialized = true;
    }
    return Arrays.copyOfRange(args, launched ? LAUNCHER_ARGUMENTS : 0, args.length);
  }

  /** As {@link #Init}; any thread may call MPI: {@code MPI_Init_thread}. */
  public static String[] initThread(int required, int provided, String[] args) {
    return Init(args);
  }

  /** {@code MPI_Is_thread_main}. */
  public static synchronized boolean isMainThread() {
    return Thread.currentThread() == mainThread;
  }

  /** {@code MPI_Query_thread}. */
  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  /** Returns whether MPI is between {@link #Init} and {@link #Finalize}. */
  public static boolean Initialized() throws MPIException {
    return initialized;
  }

  /** Waits for all ranks. {@link #Init} may follow again: {@code MPI_Finalize}. */
  public static synchronized void Finalize() throws MPIException {
    if (!initialized) {
      throw new MPIException("MPI.Finalize needs an MPI.Init before it");
    }
    Errhandler.run(Mpi::finish);
    initialized = false;
  }

  /** {@code MPI_Buffer_attach}. Buffered sends work without it too. */
  public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
    BUFFERED.attach(buffer.capacity());
  }

  /** {@code MPI_Buffer_detach}. */
  public static void Buffer_detach() throws MPIException {
    Errhandler.run(BUFFERED::detach);
  }

  /** {@code MPI_Get_processor_name}. */
  public static String Get_processor_name() throws MPIException {
    return Host.name();
  }

  /** Sets the handler of all errors: {@code MPI_Errhandler_set}. */
  public static void Errorhandler_set(Errhandler errhandler) throws MPIException {
    Errhandler.current = errhandler;
  }

  /** {@code MPI_Errhandler_get}. */
  public static Errhandler Errorhandler_get() throws MPIException {
    return Errhandler.current;
  }

  /** {@code MPI_Wtime}. */
  public static double Wtime() throws MPIException {
    return Mpi.time();
  }

  /** {@code MPI_Wtick}. */
  public static double Wtick() throws MPIException {
    return Mpi.tick();
  }

  static int numberOf(Comparison comparison) {
    return switch (comparison) {
      case IDENTICAL -> IDENT;
      case CONGRUENT -> CONGRUENT;
      case SIMILAR -> SIMILAR;
      case UNEQUAL -> UNEQUAL;
    };
  }
}
