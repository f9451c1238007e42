package dev.cohort.mpi.trace;

/**
 * How a host's clock stood against that of rank 0, in nanoseconds.
 *
 * @param at when, on the host's clock
 * @param behind how far it was behind
 * @param error the most by which that may be wrong
 */
public record Clock(long at, long behind, long error) {}
