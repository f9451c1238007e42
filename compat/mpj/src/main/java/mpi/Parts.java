package mpi;

import dev.cohort.compat.Lists;
import dev.cohort.compat.Views;
import dev.cohort.mpi.Blocks;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A part of one array for each rank. */
record Parts(List<Part> all) {
  /** Returns parts like the first, one after another. */
  static Parts equal(Part first, int ranks) {
    int step = first.count() * first.type().Extent();
    return of(
        ranks, i -> new Part(first.buf(), first.offset() + i * step, first.count(), first.type()));
  }

  static Parts listed(
      @Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type, int ranks) {
    long[] lengths = Lists.first(ranks, counts);
    long[] places = Lists.first(ranks, displs);
    return of(ranks, i -> new Part(buf, offset + (int) places[i], (int) lengths[i], type));
  }

  private static Parts of(int ranks, IntFunction<Part> part) {
    return new Parts(IntStream.range(0, ranks).mapToObj(part).toList());
  }

  Blocks<Object> blocks(boolean copied) {
    return Views.blocks(all.size(), rank -> all.get(rank).view(), copied);
  }

  List<@Nullable Object[]> objects() {
    return all.stream().map(Part::objects).toList();
  }

  List<ObjectArrays.Target> targets() {
    return all.stream().map(Part::target).toList();
  }
}
