/**
 * One-sided communication. An origin works on an {@link dev.cohort.mpi.window.Exposure} itself if
 * it can reach one, and otherwise asks the target's {@link dev.cohort.mpi.window.Server} to.
 */
package dev.cohort.mpi.window;
