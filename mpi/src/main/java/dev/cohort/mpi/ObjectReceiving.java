package dev.cohort.mpi;

import dev.cohort.mpi.engine.ObjectReceive;
import dev.cohort.mpi.engine.Operation;
import org.jspecify.annotations.Nullable;

/** A nonblocking receive of an object. */
final class ObjectReceiving extends Transfer {
  private static final String CALL = "receiveObjectAsync";

  private final ObjectReceive receive = new ObjectReceive();
  private final Comm owner;
  private final int source;
  private final int tag;

  ObjectReceiving(Comm comm, int source, int tag) {
    bind(comm, CALL);
    owner = comm;
    this.source = source;
    this.tag = tag;
  }

  <T extends @Nullable Object> T decode(Class<? super T> type) {
    return owner.objects.<T>decode(owner, CALL, receive.bytes(), type);
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    receive.probe.set(
        Arguments.source(comm.context, source), Arguments.expected(comm.context, tag), true, true);
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    return receive;
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, source, tag, 0);
  }

  @Override
  Status status(Comm comm) {
    return Status.probed(comm.context, receive.probe);
  }
}
