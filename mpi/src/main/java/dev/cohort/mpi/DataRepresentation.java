package dev.cohort.mpi;

import java.lang.foreign.MemorySegment;

/**
 * How a file holds primitives. To define another way, implement this and give it to {@link
 * MpiFile#setView}: {@code MPI_Register_datarep}.
 *
 * <p>A {@code primitive} is one of {@link Datatype}'s first eight constants. In {@code memory},
 * primitives lie end to end and are little-endian. Any thread may call the methods, and an
 * exception from one fails the access with {@link ErrorClass#CONVERSION}.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Nothing else can reach the constants' class.
public interface DataRepresentation {
  /** Little-endian, as memory is: the standard's "native" and "internal". */
  DataRepresentation NATIVE = new StandardRepresentation("native", false);

  /** Big-endian, which any MPI library can read: the standard's "external32". */
  DataRepresentation EXTERNAL32 = new StandardRepresentation("external32", true);

  /** Returns the name, which must be the same on all ranks of a file. */
  String name();

  /** Returns how many bytes a primitive takes in the file. */
  long size(Datatype<?> primitive);

  /** Converts all the primitives in {@code memory}, and so fills {@code file}. */
  void write(Datatype<?> primitive, MemorySegment memory, MemorySegment file);

  /** Converts all the primitives in {@code file}, and so fills {@code memory}. */
  void read(Datatype<?> primitive, MemorySegment file, MemorySegment memory);
}
