/**
 * Records a rank's calls and messages for {@code cohort run --trace}, in files that outlive the
 * rank, and its calls for the Flight Recorder. Start at {@link dev.cohort.mpi.trace.Recorder}.
 */
package dev.cohort.mpi.trace;
