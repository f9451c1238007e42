/**
 * The transport between ranks that share no memory. {@code Listener}, {@code Dialer} and {@code
 * Handshake} make an authenticated connection to the owner of a {@code Card}; {@code Tcp} moves
 * frames over such connections.
 */
package dev.cohort.mpi.transport.tcp;
