/**
 * The workings of parallel files. A {@link dev.cohort.mpi.io.View} says where a rank's bytes lie on
 * a {@link dev.cohort.mpi.io.Disk}; {@link dev.cohort.mpi.io.Independent} moves them alone, and
 * {@link dev.cohort.mpi.io.TwoPhase} together with other ranks. No access writes a byte that it was
 * not given, so nothing needs a file lock.
 */
package dev.cohort.mpi.io;
