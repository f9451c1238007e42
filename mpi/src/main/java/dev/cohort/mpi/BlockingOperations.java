package dev.cohort.mpi;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Comm} that block until a message has come, and return what came. */
public abstract sealed class BlockingOperations extends Operations<@Nullable Void>
    permits Shorthands {
  BlockingOperations() {}

  /**
   * Receives a message, which may be shorter than the buffer: {@code MPI_Recv}. Two messages from
   * one sender that both match are received in the order in which they were sent.
   *
   * @param source a rank, {@link Mpi#ANY_SOURCE} or {@link Mpi#PROC_NULL}
   * @param tag a tag, or {@link Mpi#ANY_TAG}
   * @throws MpiException if the message is longer than the buffer, or of another element type
   */
  public Status receive(Buf<?> into, int source, int tag) {
    if (into == null) {
      throw comm().fail(ErrorClass.BUFFER, "receive", "the receive buffer is null");
    }
    // No object enters or leaves the branch: if it is rarely taken, the JIT would have to keep
    // them.
    long bytes =
        comm()
            .shortcut
            .move(Shortcut.Way.RECEIVE, into.base, into.offset, into.count, into.type, source, tag);
    if (bytes < 0) {
      Receiving receiving = receiving().set(comm(), "receive", source, tag);
      receiving.data.set(into.base, into.offset, into.count, into.type);
      receiving.runBlocking();
      source = Status.source(comm().context, receiving.receive);
      tag = Status.tag(receiving.receive);
      bytes = receiving.receive.stored();
    }
    return new Status(source, tag, bytes, into.type.size(), false);
  }

  /** Sends and receives at once, so that a shift cannot deadlock: {@code MPI_Sendrecv}. */
  public Status sendReceive(
      Buf<?> send, int destination, int sendTag, Buf<?> receive, int source, int receiveTag) {
    Exchanging exchanging = workspace().exchanging;
    run(exchanging.set(comm(), send, destination, sendTag, receive, source, receiveTag, false));
    return exchanging.status(comm());
  }

  /** Sends a buffer's contents and receives their replacement: {@code MPI_Sendrecv_replace}. */
  public Status sendReceive(Buf<?> data, int destination, int sendTag, int source, int receiveTag) {
    Exchanging exchanging = workspace().exchanging;
    run(exchanging.set(comm(), data, destination, sendTag, data, source, receiveTag, true));
    return exchanging.status(comm());
  }

  /** Waits for a message, and describes it without receiving it: {@code MPI_Probe}. */
  public Status probe(int source, int tag) {
    Probing probing = workspace().probing;
    probing.find(comm(), "probe", source, tag, false, true);
    return probing.status(comm());
  }

  /** Describes a message if there is one: {@code MPI_Iprobe}. */
  public Optional<Status> tryProbe(int source, int tag) {
    Probing probing = workspace().probing;
    return probing.find(comm(), "tryProbe", source, tag, false, false)
        ? Optional.of(probing.status(comm()))
        : Optional.empty();
  }

  /** Waits for a message, and sets it aside for the caller to receive: {@code MPI_Mprobe}. */
  public Message matchedProbe(int source, int tag) {
    return claim("matchedProbe", source, tag);
  }

  /** Sets a message aside if there is one: {@code MPI_Improbe}. */
  public Optional<Message> tryMatchedProbe(int source, int tag) {
    Probing probing = workspace().probing;
    return probing.find(comm(), "tryMatchedProbe", source, tag, true, false)
        ? Optional.of(probing.claimed(comm()))
        : Optional.empty();
  }

  private Message claim(String call, int source, int tag) {
    Probing probing = workspace().probing;
    probing.find(comm(), call, source, tag, true, true);
    return probing.claimed(comm());
  }

  /**
   * Receives what {@link #sendObject} sent, or null from {@link Mpi#PROC_NULL}. It may hold only
   * the declared type's classes, plain JDK values, the application's own classes, and what {@link
   * Comm#objectFilter} adds. To learn the sender too, use {@link #matchedProbe}.
   *
   * @param type the declared type; {@code List.class} will do for a {@code List<String>}
   */
  public <T extends @Nullable Object> T receiveObject(Class<? super T> type, int source, int tag) {
    if (Interception.sees(comm())) {
      return Interception.around(
          comm(), "receiveObject", source, tag, () -> this.<T>receiveObject(type, source, tag));
    }
    return claim("receiveObject", source, tag).receiveObject(type);
  }

  /** Starts a {@link #receiveObject}. The value of a cancelled request is null. */
  public <T extends @Nullable Object> ValueRequest<T> receiveObjectAsync(
      Class<? super T> type, int source, int tag) {
    var receiving = new ObjectReceiving(comm(), source, tag);
    return Request.launch(new ValueRequest<T>(receiving, () -> receiving.<T>decode(type)));
  }

  final Workspace workspace() {
    return comm().owner.workspace();
  }

  final Receiving receiving() {
    return workspace().receiving;
  }

  @Override
  final Sending sending() {
    return workspace().sending;
  }

  @Override
  final Collecting collecting() {
    return workspace().collecting;
  }

  @Override
  final Shortcut.Way way() {
    return Shortcut.Way.SEND;
  }

  @Override
  final @Nullable Void done() {
    return null;
  }

  @Override
  final @Nullable Void run(Transfer transfer) {
    transfer.runBlocking();
    return null;
  }
}
