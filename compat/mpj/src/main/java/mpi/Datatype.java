package mpi;

import dev.cohort.compat.Lists;
import dev.cohort.compat.Views;
import dev.cohort.mpi.Buf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of an array a call uses: {@code MPI_Datatype}. Sizes, bounds and the displacements
 * of the H forms and of structs all count array elements.
 */
public class Datatype {
  static final int PACKED = 9;
  static final int OBJECT = 12;
  private static final int NO_DATA = -1;

  /** The number of the predefined type that the data consists of. */
  public int baseType;

  /** The layout. For objects it is one of ints, which stand for their places in the array. */
  final dev.cohort.mpi.Datatype<?> core;

  /** The bytes of an element of the layout. */
  final int unit;

  private final Bounds bounds;

  private Datatype(int baseType, int unit, dev.cohort.mpi.Datatype<?> layout, Bounds bounds) {
    this.baseType = baseType;
    this.unit = unit;
    this.bounds = bounds;
    long lower = bounds.lower() * unit;
    long extent = bounds.extent() * unit;
    boolean bounded = layout.lowerBound() == lower && layout.extent() == extent;
    core = bounded ? layout : layout.resized(lower, extent);
  }

  static Datatype basic(int baseType, dev.cohort.mpi.Datatype<?> element) {
    return new Datatype(baseType, (int) element.size(), element, Bounds.ELEMENT);
  }

  static Datatype marker(Bounds bounds) {
    return new Datatype(NO_DATA, 1, dev.cohort.mpi.Datatype.BYTE.contiguous(0), bounds);
  }

  /** {@code MPI_Type_contiguous}. */
  public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
    return Errhandler.get(
        () -> oldtype.derive(oldtype.core.contiguous(count), oldtype.bounds.block(count, 0)));
  }

  /** {@code MPI_Type_vector}. */
  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return oldtype.strided(count, blocklength, stride * oldtype.bounds.extent());
  }

  /** {@code MPI_Type_hvector}. */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return oldtype.strided(count, blocklength, stride);
  }

  /** {@code MPI_Type_indexed}. */
  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return Errhandler.get(
        () -> oldtype.placed(blocklengths, displacements, oldtype.bounds.extent()));
  }

  /** {@code MPI_Type_hindexed}. */
  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return Errhandler.get(() -> oldtype.placed(blocklengths, displacements, 1));
  }

  /** {@code MPI_Type_struct}. All the types that have data must have one base type. */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return Errhandler.get(() -> struct(blocklengths, displacements, types));
  }

  private Datatype strided(int count, int length, long stride) {
    Bounds all = bounds.block(length, 0).repeated(count, stride);
    return Errhandler.get(() -> derive(core.hvector(count, length, stride * unit), all));
  }

  private Datatype placed(int[] lengths, int[] displacements, long scale) {
    long[] places = Lists.first(lengths.length, displacements);
    Bounds all = Bounds.NONE;
    for (int i = 0; i < lengths.length; i++) {
      all = all.union(bounds.block(lengths[i], places[i] * scale));
      places[i] *= scale * unit;
    }
    return derive(core.hindexed(Lists.first(lengths.length, lengths), places), all);
  }

  private static Datatype struct(int[] lengths, int[] displacements, Datatype[] types) {
    Datatype base = commonBase(Arrays.copyOf(types, lengths.length));
    long[] places = Lists.first(lengths.length, displacements);
    List<dev.cohort.mpi.Datatype<?>> layouts = new ArrayList<>();
    Bounds all = Bounds.NONE;
    for (int i = 0; i < lengths.length; i++) {
      all = all.union(types[i].bounds.block(lengths[i], places[i]));
      places[i] *= base.unit;
      layouts.add(types[i].core);
    }
    return base.derive(
        dev.cohort.mpi.Datatype.struct(Lists.first(lengths.length, lengths), places, layouts), all);
  }

  private static Datatype commonBase(Datatype[] types) {
    Datatype base = marker(Bounds.NONE);
    for (Datatype type : types) {
      if (base.baseType == NO_DATA) {
        base = type;
      } else if (type.baseType != NO_DATA && type.baseType != base.baseType) {
        throw new MPIException("a struct cannot mix " + base.core + " and " + type.core);
      }
    }
    return base;
  }

  private Datatype derive(dev.cohort.mpi.Datatype<?> layout, Bounds all) {
    return new Datatype(baseType, unit, layout, all);
  }

  /** Returns {@link #baseType}. */
  public int getType() {
    return baseType;
  }

  /** Returns the bytes of data in an instance, or 0 for objects. */
  public int getByteSize() {
    return isObjects() ? 0 : MPI.DIALECT.countOut(core.size());
  }

  /** {@code MPI_Type_size}. */
  public int Size() throws MPIException {
    return MPI.DIALECT.countOut(core.size() / unit);
  }

  /** {@code MPI_Type_extent}. */
  public int Extent() throws MPIException {
    return Math.toIntExact(bounds.extent());
  }

  /** {@code MPI_Type_lb}. */
  public int Lb() throws MPIException {
    return Math.toIntExact(bounds.lower());
  }

  /** {@code MPI_Type_ub}. */
  public int Ub() throws MPIException {
    return Math.toIntExact(bounds.upper());
  }

  /** Does nothing, as a type is ready when it is made: {@code MPI_Type_commit}. */
  public void Commit() throws MPIException {}

  /** Leaves the type to the garbage collector: {@code MPI_Type_free}. */
  public void free() {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it.
  public void finalize() throws MPIException {}

  final boolean isObjects() {
    return baseType == OBJECT;
  }

  /** Returns a view of primitives. */
  final Buf<Object> view(@Nullable Object array, long offset, long count) {
    return Views.of(array, offset, count, core);
  }

  /** Returns what a send of any kind of data takes. */
  final Buf<?> message(@Nullable Object buf, int offset, int count) {
    if (isObjects()) {
      return Buf.ofObject(ObjectArrays.take(buf, offset, count, this));
    }
    return buf instanceof mpjbuf.Buffer packed
        ? Packing.contents(packed)
        : view(buf, offset, count);
  }
}
