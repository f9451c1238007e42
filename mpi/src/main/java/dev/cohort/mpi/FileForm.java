package dev.cohort.mpi;

import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.io.Conversion;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a {@link DataRepresentation} other than the native one, to types and to data. */
final class FileForm extends Conversion {
  private final DataRepresentation representation;

  /** By element code, and 0 until asked for: a representation need not know all primitives. */
  private final long[] sizes = new long[TypeMap.OBJECT_ELEMENT];

  FileForm(DataRepresentation representation) {
    this.representation = representation;
  }

  @Override
  protected long size(int element) {
    if (sizes[element] == 0) {
      Datatype<?> primitive = Datatype.PREDEFINED.get(element);
      long size;
      try {
        size = representation.size(primitive);
      } catch (RuntimeException e) {
        throw failure("has no size for " + primitive + ": " + e, e);
      }
      if (size < 1) throw failure("gives " + primitive + " a size of " + size, null);
      sizes[element] = size;
    }
    return sizes[element];
  }

  @Override
  protected void convert(int element, MemorySegment memory, MemorySegment file, boolean writes) {
    Datatype<?> primitive = Datatype.PREDEFINED.get(element);
    try {
      if (writes) representation.write(primitive, memory, file);
      else representation.read(primitive, file, memory);
    } catch (RuntimeException e) {
      throw failure("cannot convert " + primitive + ": " + e, e);
    }
  }

  private MpiException failure(String why, @Nullable Throwable cause) {
    return new MpiException(ErrorClass.CONVERSION, representation.name() + " " + why, cause);
  }

  /**
   * Returns where a type's bytes lie in the file. As the standard asks, it is made anew from the
   * file's primitives, so displacements in extents are scaled and those in bytes are not.
   */
  TypeMap inFile(Datatype<?> type) {
    // Its sizes are those of memory, and Open MPI and MPICH keep memory's padding too.
    if (representation.equals(DataRepresentation.EXTERNAL32)) return type.map;
    return remake(type, new IdentityHashMap<>()).map;
  }

  private Datatype<?> remake(Datatype<?> type, Map<Datatype<?>, Datatype<?>> made) {
    Datatype<?> known = made.get(type);
    if (known == null) {
      known = construct(type, made);
      made.put(type, known);
    }
    return known;
  }

  private Datatype<?> construct(Datatype<?> type, Map<Datatype<?>, Datatype<?>> made) {
    return switch (type.contents()) {
      case Contents.Predefined _, Contents.OfRecord _, Contents.ValueIndex _ ->
          Datatype.BYTE.contiguous(fileBytes(type.map, type.size()));
      case Contents.Dup c -> remake(c.old(), made);
      case Contents.Contiguous c -> remake(c.old(), made).contiguous(c.count());
      case Contents.Vector c ->
          remake(c.old(), made).vector(c.count(), c.blockLength(), c.stride());
      case Contents.Hvector c ->
          remake(c.old(), made).hvector(c.count(), c.blockLength(), c.byteStride());
      case Contents.Indexed c -> remake(c.old(), made).indexed(c.blockLengths(), c.displacements());
      case Contents.Hindexed c ->
          remake(c.old(), made).hindexed(c.blockLengths(), c.byteDisplacements());
      case Contents.IndexedBlock c ->
          remake(c.old(), made).indexedBlock(c.blockLength(), c.displacements());
      case Contents.HindexedBlock c ->
          remake(c.old(), made).hindexedBlock(c.blockLength(), c.byteDisplacements());
      case Contents.Struct c ->
          Datatype.struct(
              c.blockLengths(),
              c.byteDisplacements(),
              c.types().stream().map(part -> remake(part, made)).toList());
      case Contents.Subarray c ->
          remake(c.old(), made).subarray(c.sizes(), c.subsizes(), c.starts(), c.order());
      case Contents.Darray c ->
          remake(c.old(), made).darray(c.rank(), c.sizes(), c.distributions(), c.grid(), c.order());
      case Contents.Resized c -> remake(c.old(), made).resized(c.lowerBound(), c.extent());
    };
  }
}
