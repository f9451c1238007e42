package dev.cohort.omp.cluster.wire;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import java.util.List;

/** Elements that go beside the letters, straight from one node's array into another's. */
public final class Freight {
  private static final int ORDERED = 1;
  private static final int AGREED = 2;

  private final Comm comm;
  private final Post post;

  Freight(Comm comm, Post post) {
    this.comm = comm;
    this.post = post;
  }

  /** Sends a letter, and waits for what its handler {@link #deliver}s. One may wait at a time. */
  public void order(int from, Kind kind, Out letter, Buf<?> into) {
    Request arrival = comm.async().receive(into, from, ORDERED);
    post.send(from, kind, letter);
    post.await(arrival::isComplete);
    arrival.await();
  }

  /** Answers an {@link #order}. */
  public void deliver(int to, Buf<?> elements) {
    post.finishLater(comm.async().send(elements, to, ORDERED));
  }

  /** Sends to one node and receives from another, which both know of it and are about to too. */
  public void shift(List<Buf<?>> out, int to, List<Buf<?>> in, int from) {
    // An interrupt would withdraw the receive.
    boolean interrupted = Thread.interrupted();
    for (int i = 0; i < Math.max(out.size(), in.size()); i++) {
      boolean sends = i < out.size();
      boolean receives = i < in.size();
      comm.sendReceive(
          sends ? out.get(i) : Buf.empty(),
          sends ? to : Mpi.PROC_NULL,
          AGREED,
          receives ? in.get(i) : Buf.empty(),
          receives ? from : Mpi.PROC_NULL,
          AGREED);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
