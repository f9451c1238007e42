/** The buffers that {@link mpi.Comm#Pack} fills. */
package mpjbuf;
