package dev.cohort.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** A window of longs, whatever its memory is. */
final class Exposed {
  enum Kind {
    ARRAY,
    SEGMENT,
    SHARED_HEAP,
    ALLOCATED,
    DYNAMIC
  }

  final Kind kind;
  final Window window;
  final MemorySegment memory;

  private final long[] starts;

  private Exposed(Comm comm, Kind kind, int count) {
    this.kind = kind;
    long[] array = new long[count];
    long start = 0;
    if (kind == Kind.ALLOCATED) {
      window = Window.allocate(comm, count, Datatype.LONG);
      memory = window.memory();
    } else if (kind == Kind.DYNAMIC) {
      window = Window.dynamic(comm);
      memory = MemorySegment.ofArray(array);
      start = window.attach(Buf.of(array));
    } else if (kind == Kind.ARRAY) {
      memory = MemorySegment.ofArray(array);
      window = Window.create(comm, Buf.of(array));
    } else {
      memory =
          kind == Kind.SEGMENT
              ? Arena.ofAuto().allocate(JAVA_LONG, count)
              : comm.heap().allocate(8L * count);
      window = Window.create(comm, Buf.of(memory, Datatype.LONG));
    }
    starts = comm.allGather(start);
  }

  /** Runs a test on a window of zeros of each kind. */
  static void eachKind(Comm comm, int count, Consumer<Exposed> test) {
    for (Kind kind : Kind.values()) {
      var exposed = new Exposed(comm, kind, count);
      try {
        test.accept(exposed);
      } catch (AssertionError e) {
        throw new AssertionError(kind + ": " + e.getMessage(), e);
      }
      exposed.window.free();
      if (kind == Kind.SHARED_HEAP) {
        comm.heap().free(exposed.memory);
      }
    }
  }

  /** Returns the displacement of an element of a rank. */
  long at(int rank, long index) {
    return kind == Kind.DYNAMIC ? starts[rank] + 8 * index : index;
  }

  long[] contents() {
    window.sync();
    return memory.toArray(JAVA_LONG);
  }

  void fill(long[] values) {
    MemorySegment.copy(values, 0, memory, JAVA_LONG, 0, values.length);
  }
}
