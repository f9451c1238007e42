package mpi;

/** A handle that can be freed. */
public interface Freeable {
  /** Frees the handle, which is null from then on. */
  void free() throws MPIException;
}
