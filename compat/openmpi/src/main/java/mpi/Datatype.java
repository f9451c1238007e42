package mpi;

import dev.cohort.compat.Lists;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a buffer a call uses: {@code MPI_Datatype}. The getters count the primitive that
 * it is made of; for a struct or a pair, bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  final Element element;

  /** Whether some data may lie before the start of a buffer. */
  final boolean reachesBack;

  /** Whether the data consists of complex numbers. */
  boolean complex;

  private final boolean predefined;
  private final Attributes attributes = new Attributes();
  private dev.cohort.mpi.@Nullable Datatype<?> core;
  private String name;

  Datatype(dev.cohort.mpi.@Nullable Datatype<?> core, Element element, String name) {
    this.core = core;
    this.element = element;
    this.name = name;
    predefined = !name.isEmpty(); // A derived type starts without a name.
    reachesBack = core != null && (core.trueLowerBound() < 0 || core.extent() < 0);
  }

  static Datatype complex(Element part, String name) {
    var type = new Datatype(part.core.contiguous(2), part, name);
    type.complex = true;
    return type;
  }

  static Datatype given(@Nullable Datatype type) {
    return Guard.live(type, ErrorClass.TYPE, "datatype");
  }

  dev.cohort.mpi.Datatype<?> core() {
    return Guard.live(core, ErrorClass.TYPE, "datatype");
  }

  private Datatype derive(Supplier<dev.cohort.mpi.Datatype<?>> layout) throws MPIException {
    var derived = new Datatype(Guard.global().get(layout), element, "");
    derived.complex = complex;
    return derived;
  }

  private int inElements(ToLongFunction<dev.cohort.mpi.Datatype<?>> bytes) throws MPIException {
    long elements = bytes.applyAsLong(Guard.global().get(this::core)) / element.bytes;
    return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
  }

  /** {@code MPI_Type_contiguous}. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return oldType.derive(() -> oldType.core().contiguous(count));
  }

  /** {@code MPI_Type_vector}. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(() -> oldType.core().vector(count, blockLength, stride));
  }

  /** The stride is in bytes: {@code MPI_Type_create_hvector}. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(() -> oldType.core().hvector(count, blockLength, stride));
  }

  /** {@code MPI_Type_indexed}. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        () ->
            oldType
                .core()
                .indexed(
                    Lists.first(blockLengths.length, blockLengths),
                    Lists.first(blockLengths.length, displacements)));
  }

  /** The displacements are in bytes: {@code MPI_Type_create_hindexed}. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        () ->
            oldType
                .core()
                .hindexed(
                    Lists.first(blockLengths.length, blockLengths),
                    Lists.first(blockLengths.length, displacements)));
  }

  /** The bounds are in bytes: {@code MPI_Type_create_resized}. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return oldType.derive(() -> oldType.core().resized(lb, extent));
  }

  /** The displacements are in bytes: {@code MPI_Type_create_struct}. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return MPI.BYTE.derive(
        () ->
            dev.cohort.mpi.Datatype.struct(
                Lists.first(blockLengths.length, blockLengths),
                Lists.first(blockLengths.length, displacements),
                Arrays.stream(types).limit(blockLengths.length).map(Datatype::core).toList()));
  }

  /** {@code MPI_Type_dup}. */
  public Datatype dup() throws MPIException {
    Datatype copy = derive(this::core);
    copy.attributes.copyFrom(attributes);
    return copy;
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Datatype clone() {
    return Guard.unchecked(this::dup);
  }

  /** {@code MPI_Type_size}. */
  public int getSize() throws MPIException {
    return inElements(dev.cohort.mpi.Datatype::size);
  }

  /** {@code MPI_Type_get_extent}. */
  public int getLb() throws MPIException {
    return inElements(dev.cohort.mpi.Datatype::lowerBound);
  }

  /** {@code MPI_Type_get_extent}. */
  public int getExtent() throws MPIException {
    return inElements(dev.cohort.mpi.Datatype::extent);
  }

  /** {@code MPI_Type_get_true_extent}. */
  public int getTrueLb() throws MPIException {
    return inElements(dev.cohort.mpi.Datatype::trueLowerBound);
  }

  /** {@code MPI_Type_get_true_extent}. */
  public int getTrueExtent() throws MPIException {
    return inElements(dev.cohort.mpi.Datatype::trueExtent);
  }

  /** A type is ready when it is made, so this only checks it: {@code MPI_Type_commit}. */
  public void commit() throws MPIException {
    Guard.global().run(this::core);
  }

  /** {@code MPI_Type_free}. */
  @Override
  public void free() throws MPIException {
    if (predefined) {
      throw Guard.global().raise(new MpiException(ErrorClass.TYPE, name + " cannot be freed"));
    }
    core = null;
  }

  /** Returns whether this is {@link MPI#DATATYPE_NULL}, or has been freed. */
  public boolean isNull() {
    return core == null;
  }

  /** {@code MPI_Type_set_name}. */
  public void setName(String name) throws MPIException {
    this.name = name;
  }

  /** {@code MPI_Type_get_name}. */
  public String getName() throws MPIException {
    return name;
  }

  /** {@code MPI_Type_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  /** {@code MPI_Type_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    Attributes.freeKey(keyval);
  }

  /** Keeps a copy of a serializable value: {@code MPI_Type_set_attr}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    Guard.global().run(() -> attributes.set(keyval, value));
  }

  /** Returns null if there is no value: {@code MPI_Type_get_attr}. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return Guard.global().<@Nullable Object>get(() -> attributes.get(keyval));
  }

  /** {@code MPI_Type_delete_attr}. */
  public void deleteAttr(int keyval) throws MPIException {
    Guard.global().run(() -> attributes.delete(keyval));
  }
}
