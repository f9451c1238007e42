/**
 * Tells why a job does not move. Each rank answers its launcher's surveys with a {@link
 * dev.cohort.mpi.diagnosis.Report}, and the launcher's {@link dev.cohort.mpi.diagnosis.Watch}
 * judges them together.
 */
package dev.cohort.mpi.diagnosis;
