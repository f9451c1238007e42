/**
 * Lets jobs meet. Two roots talk on a {@link dev.cohort.mpi.dynamic.Line}, which mostly comes
 * through a {@link dev.cohort.mpi.dynamic.Doorway}; an {@link dev.cohort.mpi.dynamic.Introduction}
 * then builds a bridge between the ranks of their groups.
 */
package dev.cohort.mpi.dynamic;
