/**
 * OpenMP across nodes. Sequential code runs on the master, and the other nodes serve its regions.
 * Start at {@code Node}; {@code Meetings} has the barriers, and {@code Locks} all other waiting.
 */
package dev.cohort.omp.cluster;
