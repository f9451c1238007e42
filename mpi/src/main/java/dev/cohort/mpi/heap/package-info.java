/**
 * Memory that the ranks of a host can all reach. Each block is a file in the job's folder, so the
 * system does the work of an allocator, and a block's name is all that another rank needs.
 */
package dev.cohort.mpi.heap;
