/** The API of MPJ Express, which is mpiJava 1.2. Start at {@link mpi.MPI}. */
package mpi;
