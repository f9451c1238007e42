/**
 * Runs part of a job on another host. Ssh or srun starts a shell there, which fetches Cohort and
 * becomes an agent. The two ends then talk over that one connection's input and output.
 */
package dev.cohort.launcher.remote;
