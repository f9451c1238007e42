/** Finds out which ranks share memory, and gives each peer the transport that reaches it. */
package dev.cohort.mpi.transport.route;
