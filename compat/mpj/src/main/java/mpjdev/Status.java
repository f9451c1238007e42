package mpjdev;

/** The fields of {@link mpi.Status}. */
public class Status {
  /** The sender's rank. */
  public int source;

  /** The message's tag. */
  public int tag;

  /** The request's place in the array, after a call that completes any or some. */
  public int index;

  /** The instances of the receive's datatype; after a probe, the elements. */
  public int count;

  /** The message's length in bytes. */
  public int countInBytes;

  /** The array elements in the message. */
  public int numEls;

  public Status() {}
}
