package dev.cohort.mpi.window;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;

/** Turns what a request says of its datatype and operator back into them. */
public interface Vocabulary {
  TypeMap type(byte[] encoded);

  Reducer reducer(int operator, TypeMap type);
}
