/**
 * The process that serves one user's queue on one machine: its socket, its store, its connections
 * to other nodes and its running jobs. Start at {@link dev.cohort.contractor.executive.Executive}.
 */
package dev.cohort.contractor.executive;
