/** Slurm's commands, and the program that runs a contractor in a batch job. */
package dev.cohort.contractor.slurm;
