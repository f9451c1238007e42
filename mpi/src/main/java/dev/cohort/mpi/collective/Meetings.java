package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Block;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Batch;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.engine.Send;
import dev.cohort.mpi.heap.Heap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Meetings of two ranks of a communicator, of which a barrier among any ranks can be made with no
 * setting up. Two ranks first meet by messages. If they share memory, the lower then gives the
 * other a {@link MeetingPoint} for all later times.
 */
public final class Meetings {
  private static final int GREETING = 0;
  private static final int WAKE = 1;

  private final Engine engine;
  private final Heap heap;
  private final Context context;
  private final int jobSize;
  private final @Nullable MeetingPoint[] points;
  private final boolean[] acquainted;

  /** Racy, as it only serves to catch a mistake. */
  private final boolean[] busy;

  private final List<Block> blocks = new ArrayList<>();
  private @Nullable Block own;

  public Meetings(Engine engine, Heap heap, Context context, int jobSize) {
    this.engine = engine;
    this.heap = heap;
    this.context = context;
    this.jobSize = jobSize;
    points = new MeetingPoint[context.size()];
    acquainted = new boolean[context.size()];
    busy = new boolean[context.size()];
  }

  /** Returns whom the member at a place meets, in order, in a barrier among some ranks. */
  public static int[] partners(int[] members, int place) {
    int core = Integer.highestOneBit(members.length);
    if (place >= core) {
      return new int[] {members[place - core], members[place - core]};
    }
    // Recursive doubling, with a rank outside the core met before it and after.
    int outer = place + core < members.length ? 1 : 0;
    int rounds = Integer.numberOfTrailingZeros(core);
    int[] partners = new int[rounds + 2 * outer];
    for (int i = 0; i < partners.length; i++) {
      boolean inCore = i >= outer && i < outer + rounds;
      partners[i] = members[inCore ? place ^ (1 << (i - outer)) : place + core];
    }
    return partners;
  }

  /** Waits for a rank, and throws if it has come on behalf of another group. */
  public void meet(int rank, int group) {
    if (busy[rank]) {
      throw new MpiException(
          ErrorClass.COMM,
          "another thread waits for rank " + rank + "; give each its own duplicate communicator");
    }
    busy[rank] = true;
    try {
      MeetingPoint point = points[rank];
      long theirs = point == null ? meetByMessages(rank, group) : meetAt(point, rank, group);
      if (theirs != group) {
        throw new MpiException(ErrorClass.NOT_SAME, "rank " + rank + " waits in another group");
      }
    } finally {
      busy[rank] = false;
    }
  }

  private int meetAt(MeetingPoint point, int rank, int group) {
    switch (point.arrive(group, engine.isCrowded())) {
      case MET -> {}
      case MUST_WAKE -> run(send(rank, WAKE, new long[0]));
      case MUST_SLEEP -> run(receive(rank, WAKE, new long[0]));
    }
    return point.theirGroup();
  }

  private long meetByMessages(int rank, int group) {
    if (!acquainted[rank] && engine.sharesHeap(context.peer(rank))) {
      boolean lower = context.rank() < rank;
      Block block = lower ? ownBlock() : null;
      long offered = swap(rank, block == null ? Heap.UNNAMED : block.name);
      if (offered != Heap.UNNAMED) {
        block = attach(offered);
      }
      // With no shared memory to spare, messages will do.
      if (swap(rank, block == null ? 0 : 1) == 1 && block != null) {
        long at = (long) MeetingPoint.BYTES * Math.max(rank, context.rank());
        points[rank] = new MeetingPoint(block.segment.asSlice(at, MeetingPoint.BYTES), lower);
      }
    }
    acquainted[rank] = true;
    return swap(rank, group);
  }

  private synchronized @Nullable Block ownBlock() {
    if (own == null) {
      own = keep(() -> heap.allocateForHost((long) MeetingPoint.BYTES * context.size(), jobSize));
    }
    return own;
  }

  private @Nullable Block attach(long name) {
    return keep(() -> heap.attach(name));
  }

  private synchronized @Nullable Block keep(Supplier<Block> source) {
    try {
      blocks.add(source.get());
      return blocks.getLast();
    } catch (MpiException noRoom) {
      return null;
    }
  }

  public synchronized void close() {
    for (Block block : blocks) {
      // The end of the rank may have come first.
      if (block.segment.scope().isAlive()) {
        heap.free(block.segment);
      }
    }
    blocks.clear();
  }

  private long swap(int rank, long mine) {
    long[] theirs = new long[1];
    run(send(rank, GREETING, new long[] {mine}), receive(rank, GREETING, theirs));
    return theirs[0];
  }

  private void run(Operation... messages) {
    engine.run(new Batch(List.of(messages)));
  }

  private Send send(int rank, int tag, long[] words) {
    Span from = spanOf(words);
    return new Send(from)
        .from(from, 0, from.bytes())
        .to(context.peer(rank), context.envelope(rank, tag), 0, false);
  }

  private Receive receive(int rank, int tag, long[] words) {
    Span into = spanOf(words);
    return new Receive(into)
        .into(into, 0, into.bytes(), null)
        .from(context.peer(rank), Envelope.of(context.id(), tag), 0);
  }

  private static Span spanOf(long[] words) {
    return Span.over(words, (long) words.length * Long.BYTES);
  }
}
