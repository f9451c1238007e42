package dev.cohort.mpi;

import dev.cohort.mpi.data.External32;
import java.lang.foreign.MemorySegment;

/** The standard's two representations, which differ in byte order. */
record StandardRepresentation(String name, boolean bigEndian) implements DataRepresentation {
  @Override
  public long size(Datatype<?> primitive) {
    return primitive.size();
  }

  @Override
  public void write(Datatype<?> primitive, MemorySegment memory, MemorySegment file) {
    copy(primitive, memory, file);
  }

  @Override
  public void read(Datatype<?> primitive, MemorySegment file, MemorySegment memory) {
    copy(primitive, file, memory);
  }

  private void copy(Datatype<?> primitive, MemorySegment from, MemorySegment to) {
    to.copyFrom(from);
    if (bigEndian) External32.convert(primitive.map, 0, to);
  }

  @Override
  public String toString() {
    return name;
  }
}
