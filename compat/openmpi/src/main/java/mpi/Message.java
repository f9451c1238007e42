package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import java.nio.Buffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside: {@code MPI_Message}. */
public final class Message {
  private dev.cohort.mpi.@Nullable Message claimed;
  private Guard guard = Guard.global();

  /** Makes a null message. */
  public Message() {}

  /** Returns whether this holds no message. */
  public boolean isNull() {
    return claimed == null;
  }

  /** Returns whether the message is from {@link MPI#PROC_NULL}. */
  public boolean isNoProc() {
    return claimed != null && claimed.status().source() == Mpi.PROC_NULL;
  }

  /** {@code MPI_Mprobe}. */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    guard = comm.guard;
    claimed = guard.get(() -> comm.core().matchedProbe(DIALECT.rankIn(source), DIALECT.tagIn(tag)));
    return new Status(claimed.status());
  }

  /** Returns null if there is no message: {@code MPI_Improbe}. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    guard = comm.guard;
    claimed =
        guard
            .get(() -> comm.core().tryMatchedProbe(DIALECT.rankIn(source), DIALECT.tagIn(tag)))
            .orElse(null);
    return claimed == null ? null : new Status(claimed.status());
  }

  /** {@code MPI_Mrecv}. */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> take(held -> held.receive(Memory.view(buf, count, type)))));
  }

  /** {@code MPI_Imrecv}. */
  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return imRecv((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> take(held -> held.receiveAsync(Memory.view(buf, count, type))));
  }

  /** A call whose buffer is refused leaves the message here, for another try. */
  private <T> T take(Function<dev.cohort.mpi.Message, T> receive) {
    T result = receive.apply(Guard.live(claimed, ErrorClass.REQUEST, "message"));
    claimed = null;
    return result;
  }
}
