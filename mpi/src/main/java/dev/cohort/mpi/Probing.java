package dev.cohort.mpi;

import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Probe;

/** A probe of any of the four kinds. */
final class Probing extends Transfer {
  private final Probe probe = new Probe();
  private int source;
  private int tag;
  private boolean claims;
  private boolean waits;

  /** Probes, and returns whether there was a message. */
  boolean find(Comm comm, String call, int source, int tag, boolean claims, boolean waits) {
    bind(comm, call);
    this.source = source;
    this.tag = tag;
    this.claims = claims;
    this.waits = waits;
    runBlocking();
    if (probe.isCancelled()) {
      comm.engine.onVainTest();
    }
    return !probe.isCancelled();
  }

  Message claimed(Comm comm) {
    return new Message(comm, probe.takeClaimed(), status(comm));
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    probe.set(
        Arguments.source(comm.context, source),
        Arguments.expected(comm.context, tag),
        claims,
        waits);
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    if (!waits) {
      comm.engine.poll();
    }
    return probe;
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, source, tag, 0);
  }

  @Override
  Status status(Comm comm) {
    return Status.probed(comm.context, probe);
  }
}
