package mpi;

import dev.cohort.compat.BufferedSends;
import dev.cohort.compat.Dialect;
import dev.cohort.compat.Host;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.Mpi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, makes buffers, and holds the constants. */
public final class MPI extends MPIConstants {
  static final Dialect DIALECT = new Dialect(ANY_SOURCE, ANY_TAG, PROC_NULL, ROOT, UNDEFINED);
  static final BufferedSends BUFFERED = new BufferedSends();

  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
  public static final Errhandler ERRORS_ABORT = new Errhandler(true);
  public static final Errhandler ERRORS_RETURN = new Errhandler(false);

  public static final Intracomm COMM_WORLD = new Intracomm(null, ERRORS_ARE_FATAL);
  public static final Intracomm COMM_SELF = new Intracomm(null, ERRORS_ARE_FATAL);
  public static final Group GROUP_EMPTY = new Group(dev.cohort.mpi.Group.EMPTY);
  public static final Request REQUEST_NULL = new Request(null, COMM_WORLD.guard);
  public static final Info INFO_ENV = new Info(Map.of());
  public static final Info INFO_NULL = new Info(null);

  public static final Datatype DATATYPE_NULL =
      new Datatype(null, Element.BYTE, "MPI_DATATYPE_NULL");
  public static final Datatype BYTE = Element.BYTE.named("MPI_INT8_T");
  public static final Datatype CHAR = Element.CHAR.named("MPI_UINT16_T");
  public static final Datatype SHORT = Element.SHORT.named("MPI_INT16_T");
  public static final Datatype BOOLEAN = Element.BOOLEAN.named("MPI_UINT8_T");
  public static final Datatype INT = Element.INT.named("MPI_INT32_T");
  public static final Datatype LONG = Element.LONG.named("MPI_INT64_T");
  public static final Datatype FLOAT = Element.FLOAT.named("MPI_FLOAT");
  public static final Datatype DOUBLE = Element.DOUBLE.named("MPI_DOUBLE");
  public static final Datatype PACKED = Element.BYTE.named("MPI_PACKED");
  public static final Datatype FLOAT_COMPLEX =
      Datatype.complex(Element.FLOAT, "MPI_C_FLOAT_COMPLEX");
  public static final Datatype DOUBLE_COMPLEX =
      Datatype.complex(Element.DOUBLE, "MPI_C_DOUBLE_COMPLEX");
  public static final Datatype INT2 =
      new Datatype(dev.cohort.mpi.Datatype.INT_INT, Element.BYTE, "MPI_2INT");
  public static final Datatype SHORT_INT =
      new Datatype(dev.cohort.mpi.Datatype.SHORT_INT, Element.BYTE, "MPI_SHORT_INT");
  public static final Datatype LONG_INT =
      new Datatype(dev.cohort.mpi.Datatype.LONG_INT, Element.BYTE, "MPI_LONG_INT");
  public static final Datatype FLOAT_INT =
      new Datatype(dev.cohort.mpi.Datatype.FLOAT_INT, Element.BYTE, "MPI_FLOAT_INT");
  public static final Datatype DOUBLE_INT =
      new Datatype(dev.cohort.mpi.Datatype.DOUBLE_INT, Element.BYTE, "MPI_DOUBLE_INT");

  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  public static final Op MAX = new Op(dev.cohort.mpi.Op.MAX);
  public static final Op MIN = new Op(dev.cohort.mpi.Op.MIN);
  public static final Op SUM = new Op(dev.cohort.mpi.Op.SUM);
  public static final Op PROD = new Op(dev.cohort.mpi.Op.PRODUCT);
  public static final Op LAND = new Op(dev.cohort.mpi.Op.LOGICAL_AND);
  public static final Op BAND = new Op(dev.cohort.mpi.Op.BITWISE_AND);
  public static final Op LOR = new Op(dev.cohort.mpi.Op.LOGICAL_OR);
  public static final Op BOR = new Op(dev.cohort.mpi.Op.BITWISE_OR);
  public static final Op LXOR = new Op(dev.cohort.mpi.Op.LOGICAL_XOR);
  public static final Op BXOR = new Op(dev.cohort.mpi.Op.BITWISE_XOR);
  public static final Op MINLOC = new Op(dev.cohort.mpi.Op.MINLOC);
  public static final Op MAXLOC = new Op(dev.cohort.mpi.Op.MAXLOC);
  public static final Op REPLACE = new Op(dev.cohort.mpi.Op.REPLACE);
  public static final Op NO_OP = new Op(dev.cohort.mpi.Op.NO_OP);

  private static volatile @Nullable Thread mainThread;
  private static volatile boolean finalized;
  private static volatile int threadLevel;
  private static volatile byte @Nullable [] attached;

  public MPI() {}

  /** Starts MPI, and returns the arguments: {@code MPI_Init}. */
  public static String[] Init(String[] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args;
  }

  /**
   * Starts MPI, and returns the level that was asked for. At any level, any thread may call: {@code
   * MPI_Init_thread}.
   */
  public static synchronized int InitThread(String[] args, int required) throws MPIException {
    if (mainThread != null) {
      throw new MPIException("MPI is already initialized.");
    }
    dev.cohort.mpi.Comm world = Guard.global().get(Mpi::init);
    COMM_WORLD.become(world);
    COMM_SELF.become(world.self());
    threadLevel = Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE);
    Environment.describe(world, COMM_WORLD.attributes);
    INFO_ENV.fillOnDemand(Environment.hints(world.size(), args));
    mainThread = Thread.currentThread();
    return threadLevel;
  }

  /** Waits for all ranks, and ends MPI: {@code MPI_Finalize}. */
  public static synchronized void Finalize() throws MPIException {
    requireRunning();
    Guard.global().run(Mpi::finish);
    finalized = true;
    COMM_WORLD.become(null);
    COMM_SELF.become(null);
  }

  /** {@code MPI_Initialized}. */
  public static boolean isInitialized() throws MPIException {
    return mainThread != null;
  }

  /** {@code MPI_Finalized}. */
  public static boolean isFinalized() throws MPIException {
    return finalized;
  }

  /** {@code MPI_Query_thread}. */
  public static int queryThread() throws MPIException {
    requireRunning();
    return threadLevel;
  }

  /** {@code MPI_Is_thread_main}. */
  public static boolean isThreadMain() throws MPIException {
    requireRunning();
    return Thread.currentThread() == mainThread;
  }

  /** {@code MPI_Wtime}. */
  public static double wtime() throws MPIException {
    return Mpi.time();
  }

  /** {@code MPI_Wtick}. */
  public static double wtick() throws MPIException {
    return Mpi.tick();
  }

  /** Returns the version of the standard that this API follows: {@code MPI_Get_version}. */
  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  /** {@code MPI_Get_library_version}. */
  public static String getLibVersion() {
    return Mpi.libraryVersion();
  }

  /** {@code MPI_Get_processor_name}. */
  public static String getProcessorName() throws MPIException {
    return Host.name();
  }

  /** {@code MPI_Buffer_attach}. Buffered sends work without it too. */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    BUFFERED.attach(buffer.length);
    attached = buffer;
  }

  /** {@code MPI_Buffer_detach}. */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    Guard.global().run(BUFFERED::detach);
    byte[] buffer = attached;
    attached = null;
    return buffer;
  }

  /** Does nothing, as the standard says: {@code MPI_Pcontrol}. */
  public static void pControl(int level, @Nullable Object obj) {}

  /** Returns a direct buffer in native byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return DirectBuffers.allocate(capacity);
  }

  /** Returns a direct buffer in native byte order. */
  public static CharBuffer newCharBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
  }

  /** Returns a direct buffer in native byte order. */
  public static ShortBuffer newShortBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
  }

  /** Returns a direct buffer in native byte order. */
  public static IntBuffer newIntBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
  }

  /** Returns a direct buffer in native byte order. */
  public static LongBuffer newLongBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
  }

  /** Returns a direct buffer in native byte order. */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
  }

  /** Returns a direct buffer in native byte order. */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
  }

  /** Returns a view from an offset on. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
  }

  /** Returns a view from an offset on. */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return ByteBuffer.wrap(buf).slice(offset, buf.length - offset).order(ByteOrder.nativeOrder());
  }

  /** Returns a view from an offset on. */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static CharBuffer slice(char[] buf, int offset) {
    return CharBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /** Returns a view from an offset on. */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return ShortBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /** Returns a view from an offset on. */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static IntBuffer slice(int[] buf, int offset) {
    return IntBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /** Returns a view from an offset on. */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static LongBuffer slice(long[] buf, int offset) {
    return LongBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /** Returns a view from an offset on. */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return FloatBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /** Returns a view from an offset on. */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Returns a view from an offset on. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return DoubleBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  private static void requireRunning() throws MPIException {
    if (COMM_WORLD.isNull()) {
      throw new MPIException(whyNotRunning());
    }
  }

  static String whyNotRunning() {
    return finalized ? "MPI is finalized." : "MPI is not initialized.";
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
