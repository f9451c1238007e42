/**
 * The Java API of Open MPI 5.0 and 4.1. Start at {@link mpi.MPI}.
 *
 * <p>A buffer is a primitive array or an NIO buffer, of which a call uses all from index 0,
 * whatever its position, limit and byte order. Each call that takes a {@link java.nio.Buffer} has a
 * twin that takes an array too.
 */
package mpi;
