package dev.cohort.mpi;

import dev.cohort.mpi.FileAccess.Pointer;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.engine.Countdown;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.io.Access;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A read or write of a file, in any mode, at any pointer, alone or together. */
final class FileTransfer extends Transfer {
  private final OpenFile file;
  private final boolean writes;
  private final boolean collective;
  private final Pointer pointer;
  private final FileView view;
  private final Operand data = new Operand();
  private final Countdown ended = new Countdown(1);

  /** Where the access begins, and its length, in the view's elements. */
  private long offset;

  private long elements;

  /** What is wrong with the arguments of a collective call, for all ranks to hear. */
  private @Nullable MpiException refusal;

  private long moved;

  FileTransfer(
      OpenFile file,
      String call,
      @Nullable Buf<?> buffer,
      boolean writes,
      boolean collective,
      Pointer pointer,
      long offset) {
    this.file = file;
    this.writes = writes;
    this.collective = collective;
    this.pointer = pointer;
    this.offset = offset;
    view = file.view;
    data.set(buffer);
    bind(file.reporter, call);
  }

  Status block() {
    runBlocking();
    return status(file.reporter);
  }

  Request start() {
    return Request.launch(new Request(this));
  }

  @Nullable Void begin() {
    if (file.split != null) {
      throw raise(
          file.named(new MpiException(ErrorClass.REQUEST, "an earlier call has not ended")));
    }
    file.split = start();
    return null;
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    try {
      file.requireOpen();
    } catch (MpiException e) {
      throw file.named(e);
    }
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    try {
      admit(blocking);
    } catch (MpiException e) {
      if (!collective) throw file.named(e);
      refusal = e;
    }
    if (!blocking) return ended;
    if (collective) file.collectives.await();
    run();
    return new Countdown(0);
  }

  /** Checks the call, opens the buffer, and moves the pointer, unless that takes all ranks. */
  private void admit(boolean blocking) {
    file.requireAccess(writes);
    if (pointer != Pointer.SHARED) file.requireRandomAccess();
    data.require(writes ? "write" : "read");
    long bytes = view.form == null ? data.bytes() : view.form.fileBytes(data.type, data.bytes());
    view.requireElements("the buffer", data.type, data.count, bytes);
    if (writes && bytes > 0 && view.bytes.isEmpty()) {
      throw new MpiException(ErrorClass.TYPE, "the file type has no room for data");
    }
    elements = bytes / view.unit;
    if (writes) data.open(false, blocking);
    else data.openToOverwrite(blocking);
    if (pointer == Pointer.INDIVIDUAL) offset = file.pointer.getAndAdd(elements);
    if (pointer == Pointer.SHARED && !collective) offset = file.commons.advance(elements);
    var _ = view.positionOf(offset);
  }

  @Override
  void onStarted(Comm comm) {
    (collective ? file.collectives : file.independents).add(() -> runInBackground(comm));
  }

  private void runInBackground(Comm comm) {
    MpiException error = null;
    try {
      run();
    } catch (Throwable e) {
      error = MpiException.of(e);
      if (writes) file.unreported.put(this, error);
    }
    ended.count(comm.engine, error);
  }

  private void run() {
    try {
      String name = pointer == Pointer.SHARED ? call().concat(" in order") : call();
      moved = collective ? file.peers.together(name, this::moveTogether) : moveAlone();
    } catch (MpiException e) {
      throw file.named(e);
    }
  }

  private long moveAlone() {
    return file.atomic
        ? file.commons.atomically(writes, () -> move(false, file.independent::run))
        : move(false, file.independent::run);
  }

  private long moveTogether() {
    if (refusal != null) throw refusal;
    if (pointer == Pointer.SHARED) offset = takeTurn();
    return file.atomic
        ? moveAlone()
        : move(true, access -> file.collective.run(access, file.hints));
  }

  /** Moves the shared pointer past all ranks' data, and returns where this rank's begins. */
  private long takeTurn() {
    long before = 0;
    long total = 0;
    long[][] ranks = file.peers.meet(elements);
    for (int rank = 0; rank < ranks.length; rank++) {
      if (rank == file.peers.rank()) before = total;
      total = Sizes.plus(total, ranks[rank][0]);
    }
    return before + file.peers.meet(file.peers.rank() == 0 ? file.commons.advance(total) : 0)[0][0];
  }

  private long move(boolean inOneStep, ToLongFunction<Access> mover) {
    long position = view.positionOf(offset);
    // Refuses an access that ends beyond any file, before a byte has moved.
    var _ = view.bytes.offsetOf(Sizes.plus(position, elements * view.unit));
    var access = new Access(view.bytes, position, data.span, writes);
    try {
      return view.form == null
          ? mover.applyAsLong(access)
          : view.form.run(access, inOneStep, mover);
    } catch (IllegalStateException e) {
      throw new MpiException(ErrorClass.BUFFER, "the buffer's arena has been closed", e);
    }
  }

  @Override
  void close(boolean completed) {
    file.unreported.remove(this);
    try {
      data.close(completed && !writes ? moved : 0);
    } catch (MpiException e) {
      throw file.named(e);
    }
  }

  @Override
  boolean needsItsThread() {
    return !writes && data.isConfined();
  }

  @Override
  Status status(Comm comm) {
    return new Status(Mpi.ANY_SOURCE, Mpi.ANY_TAG, moved, data.type.size(), false);
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return new Interceptor.Call(
        call(), mode, file.comm, Mpi.UNDEFINED, Mpi.UNDEFINED, data.bytes());
  }
}
