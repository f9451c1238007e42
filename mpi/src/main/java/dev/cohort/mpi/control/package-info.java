/**
 * A rank's line to whatever started it. Ranks that are processes speak PMI-1 to their launcher
 * (ours, Slurm or Hydra), and ranks that are threads meet in memory. The launcher shares the
 * protocol's classes.
 */
package dev.cohort.mpi.control;
