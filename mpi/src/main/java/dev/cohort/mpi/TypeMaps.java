package dev.cohort.mpi;

import dev.cohort.mpi.Datatype.Order;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Checks the arguments of the datatype constructors that take lists, and builds their maps. */
final class TypeMaps {
  private TypeMaps() {}

  /** Returns blocks whose displacements count units of some bytes. */
  static TypeMap blocks(List<TypeMap> types, long[] lengths, long[] displacements, long unit) {
    DataChecks.sameLength("displacements", displacements.length, "blocks", lengths.length);
    List<TypeMap> blocks = new ArrayList<>(lengths.length);
    for (int i = 0; i < lengths.length; i++) {
      long length = DataChecks.count("block length", lengths[i]);
      blocks.add(types.get(i).block(Sizes.times(displacements[i], unit), length));
    }
    return TypeMap.concat(blocks);
  }

  static TypeMap blocks(TypeMap type, long[] lengths, long[] displacements, long unit) {
    return blocks(Collections.nCopies(lengths.length, type), lengths, displacements, unit);
  }

  /** Returns two primitives as a C struct has them. */
  static TypeMap pair(TypeMap first, TypeMap second) {
    return TypeMap.concat(List.of(first, second.block(Math.max(first.size(), second.size()), 1)));
  }

  static TypeMap subarray(
      TypeMap element, long[] sizes, long[] subsizes, long[] starts, Order order) {
    checkSizes(sizes);
    DataChecks.sameLength("subsizes", subsizes.length, "sizes", sizes.length);
    DataChecks.sameLength("starts", starts.length, "sizes", sizes.length);
    TypeMap type = element;
    for (int d : fastestFirst(sizes.length, order)) {
      if (starts[d] < 0 || DataChecks.count("subsize", subsizes[d]) > sizes[d] - starts[d]) {
        String box = "start " + starts[d] + " and subsize " + subsizes[d];
        throw bad(box + " do not fit size " + sizes[d] + " in dimension " + d);
      }
      long extent = type.extent();
      type =
          type.block(Sizes.times(starts[d], extent), subsizes[d])
              .resized(0, Sizes.times(sizes[d], extent));
    }
    return type;
  }

  static TypeMap darray(
      TypeMap element,
      int rank,
      long[] sizes,
      List<Distribution> distributions,
      int[] grid,
      Order order) {
    checkSizes(sizes);
    DataChecks.sameLength("distributions", distributions.size(), "sizes", sizes.length);
    DataChecks.sameLength("grid dimensions", grid.length, "sizes", sizes.length);
    int[] coordinates = new int[grid.length];
    int rest = rank;
    for (int d : fastestFirst(grid.length, Order.C)) {
      if (grid[d] < 1) throw bad("the grid has " + grid[d] + " ranks in dimension " + d);
      coordinates[d] = rest % grid[d];
      rest /= grid[d];
    }
    if (rank < 0 || rest != 0) {
      throw new MpiException(ErrorClass.RANK, "rank " + rank + " is not in the grid");
    }
    TypeMap type = element;
    for (int d : fastestFirst(sizes.length, order)) {
      long length = distributions.get(d).blockLength(sizes[d], grid[d]);
      type = dealt(type, sizes[d], length, coordinates[d], grid[d]);
    }
    return type;
  }

  /** Returns one rank's blocks of a row that is dealt out in turn. The last block may be short. */
  private static TypeMap dealt(TypeMap type, long size, long length, int rank, int ranks) {
    long extent = type.extent();
    long rowBytes = Sizes.times(size, extent);
    long blockBytes = length * extent;
    long wholeBlocks = size / length;
    long mine = Math.ceilDiv(wholeBlocks - rank, ranks);
    long tail = wholeBlocks % ranks == rank ? size % length : 0;
    TypeMap whole =
        type.block(Sizes.times(rank, blockBytes), length)
            .repeat(mine, Sizes.times(ranks, blockBytes));
    return TypeMap.concat(List.of(whole, type.block(wholeBlocks * blockBytes, tail)))
        .resized(0, rowBytes);
  }

  private static void checkSizes(long[] sizes) {
    if (sizes.length == 0) throw bad("the array has no dimensions");
    for (long size : sizes) {
      if (size < 1) throw bad("size " + size + " is not positive");
    }
  }

  private static int[] fastestFirst(int dimensions, Order order) {
    int[] indices = new int[dimensions];
    for (int i = 0; i < dimensions; i++) indices[i] = order == Order.C ? dimensions - 1 - i : i;
    return indices;
  }

  private static MpiException bad(String message) {
    return new MpiException(ErrorClass.ARG, message);
  }
}
