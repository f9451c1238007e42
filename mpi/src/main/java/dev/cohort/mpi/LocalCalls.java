package dev.cohort.mpi;

import dev.cohort.mpi.data.External32;
import dev.cohort.mpi.data.Overlap;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import java.util.function.BiConsumer;

/** The calls that work from one buffer into another of the same size, with no communicator. */
final class LocalCalls {
  private LocalCalls() {}

  static void copy(String call, Buf<?> from, Buf<?> to) {
    run(call, from, to, false, (source, target) -> Span.copy(source, 0, target, 0, source.bytes()));
  }

  /** Copies data of a type to external32, or back. */
  static void convert(String call, TypeMap type, Buf<?> from, Buf<?> to) {
    run(call, from, to, false, (source, target) -> External32.copy(type, source, target));
  }

  static void reduce(String call, Op<?> op, Buf<?> in, Buf<?> inOut) {
    if (in.packedSize() != inOut.packedSize()) {
      throw DataChecks.failure(ErrorClass.COUNT, call, in + " and " + inOut + " differ in size");
    }
    if (in.packedSize() == 0) return;
    if (!in.datatype().equals(inOut.datatype())
        && !in.type.repeat(in.count, 0).hasSignatureOf(inOut.type.repeat(inOut.count, 0))) {
      throw DataChecks.failure(ErrorClass.TYPE, call, in + " and " + inOut + " differ in type");
    }
    run(call, in, inOut, true, (left, right) -> combine(op.reducer(inOut.type), left, right));
  }

  private static void combine(Reducer reducer, Span left, Span right) {
    DataChecks.wholeOperands(right.bytes(), reducer.unit());
    reducer.combine(left, 0, right, 0, right, 0, right.bytes());
  }

  private static void run(
      String call, Buf<?> from, Buf<?> to, boolean readsTarget, BiConsumer<Span, Span> work) {
    if (Overlap.ofBuffers(
        from.base, from.offset, from.count, from.type, to.base, to.offset, to.count, to.type)) {
      throw DataChecks.failure(ErrorClass.BUFFER, call, "the two buffers overlap");
    }
    Span source = new Span();
    Span target = new Span();
    try {
      source.open(from.base, from.offset, from.count, from.type, false, true);
      if (readsTarget) target.open(to.base, to.offset, to.count, to.type, true, true);
      else target.openToOverwrite(to.base, to.offset, to.count, to.type, true);
      work.accept(source, target);
      target.close(source.bytes());
    } catch (MpiException e) {
      throw DataChecks.in(call, e);
    } finally {
      source.close(0);
      target.close(0);
    }
  }
}
