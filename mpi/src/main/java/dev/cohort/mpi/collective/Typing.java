package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.TypeMap;

/**
 * What a rank knows of the types in a collective call.
 *
 * @param data the type of the data that an operator would get
 * @param whole the {@code TypeMap.signature} that all ranks of the group have in common, or 0
 * @param byBlock whether each pair of ranks may agree on a type of its own
 */
public record Typing(
    TypeMap data, int whole, boolean byBlock, BlockList sent, BlockList received) {}
