package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Os;
import dev.cohort.mpi.os.Scheduler;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One rank's view of a shared file. All its members must open it before any of them connects. */
public final class SharedMemory implements Transport {
  private final Path path;
  private final List<Address> members;

  /** This rank's place among the members, by which the file knows it. */
  private final int self;

  private final Layout layout;
  private final Mapping memory;
  private final Doorbell doorbell;
  private final BulkSpace bulk;
  private final Seats seats;
  private final Spread spread;
  private final long callerCount;
  private final LaneReader[] readers;
  private final List<LaneWriter> writers = new ArrayList<>();
  private int callers;

  /** Opens the file. The members include this rank, and come in the same order on all of them. */
  public SharedMemory(Path path, Address rank, List<Address> members) {
    this.path = path;
    this.members = members;
    self = members.indexOf(rank);
    int ranks = members.size();
    layout = new Layout(ranks);
    try {
      memory = new Mapping(path, layout.fileBytes());
    } catch (IOException e) {
      throw noRoom(e);
    }
    long desk = memory.origin() + layout.doorbell(self);
    try {
      memory.reserve(desk, layout.deskBytes);
    } catch (IOException e) {
      close();
      throw noRoom(e);
    }
    doorbell = new Doorbell(memory, desk);
    bulk = new BulkSpace(memory, layout, self);
    Scheduler scheduler = Os.CURRENT.scheduler();
    seats = new Seats(memory, layout, scheduler::processor);
    spread = new Spread(memory, layout, self, scheduler);
    callerCount = memory.origin() + layout.callerCount(self);
    readers = new LaneReader[ranks];
  }

  /** Says whether ranks outnumber processors, before any member connects. */
  public void setCrowded(boolean crowded) {
    memory.getAndSet(memory.origin() + layout.crowded(self), crowded ? 1 : 0);
  }

  /** Returns what the first member has said, since members may see different processors. */
  public boolean isCrowded() {
    return memory.getVolatile(memory.origin() + layout.crowded(0)) != 0;
  }

  public Seats seats() {
    return seats;
  }

  @Override
  public Link connect(Address receiver) {
    long origin = memory.origin();
    int to = members.indexOf(receiver);
    try {
      memory.reserve(origin + layout.lane(self, to), layout.laneBytes());
    } catch (IOException e) {
      throw noRoom(e);
    }
    int turn = memory.getAndAdd(origin + layout.callerCount(to), 1);
    memory.getAndSet(origin + layout.caller(to, turn), self + 1);
    var writer = new LaneWriter(memory, layout, self, to, bulk);
    writers.add(writer);
    return writer;
  }

  @Override
  public void prepare() {
    for (int i = 0; i < writers.size(); i++) {
      writers.get(i).prepare();
    }
  }

  @Override
  public void spread() {
    spread.look();
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    if (memory.getVolatile(callerCount) != callers) {
      admit(acceptor);
    }
    boolean any = false;
    for (int i = 0; i < callers; i++) {
      any |= readers[i].poll();
    }
    return any;
  }

  /** Stops at a caller that has yet to sign. Its first frame will announce those behind it too. */
  private void admit(Acceptor acceptor) {
    while (callers < layout.ranks) {
      int sender = memory.getVolatile(memory.origin() + layout.caller(self, callers)) - 1;
      if (sender < 0) {
        return;
      }
      readers[callers++] =
          new LaneReader(memory, layout, sender, self, members.get(sender), acceptor);
    }
  }

  @Override
  public boolean sharesMemory(Address rank) {
    return members.contains(rank);
  }

  @Override
  public Doorbell doorbell() {
    return doorbell;
  }

  @Override
  public void close() {
    try {
      memory.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private MpiException noRoom(IOException cause) {
    return new MpiException(
        ErrorClass.NO_MEM,
        "cannot get shared memory in " + path.getParent() + ": " + cause.getMessage(),
        cause);
  }
}
