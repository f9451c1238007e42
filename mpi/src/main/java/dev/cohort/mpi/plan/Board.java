package dev.cohort.mpi.plan;

/**
 * The plan for a long {@code MPI_Allreduce} whose ranks may have one working space between them.
 * Each block goes round the ring, and every rank adds its data to it where it lies. The operator
 * must commute, and the result has the bits of {@link AllReduce#ring}.
 */
final class Board {
  private static final long PASS_BYTES = 1 << 20;

  /** Each slice costs a rank a turn on a processor, which this much work repays. */
  private static final long SHORTEST_SLICE = 64 << 10;

  private final PlanBuilder plan;
  private final Partition blocks;

  /** A pass takes so much of each block, which bounds the working space. */
  private final long slice;

  private final long passes;

  /** Where the current pass begins in each block, and its working space. */
  private long done;

  private Place space = Slot.SCRATCH.at(0);

  private Board(PlanBuilder plan) {
    this.plan = plan;
    blocks = Partition.split(plan.call);
    long longest = blocks.bytes(0);
    long most = Math.max(PASS_BYTES / plan.size, SHORTEST_SLICE);
    long even = Math.ceilDiv(longest, Math.max(1, longest / most));
    slice = Math.ceilDiv(even, blocks.grain()) * blocks.grain();
    passes = slice == 0 ? 0 : Math.ceilDiv(longest, slice);
  }

  static void allReduce(PlanBuilder plan) {
    plan.shareScratch();
    new Board(plan).planPasses();
  }

  /** Passes use two spaces in turn, since other ranks may still be reading the last one's. */
  private void planPasses() {
    long bytes = slice * plan.size;
    Place[] spaces = {plan.scratch(bytes), plan.scratch(passes > 1 ? bytes : 0)};
    for (long pass = 0; pass < passes; pass++, done += slice) {
      space = spaces[(int) (pass % 2)];
      addUp();
      handOut();
    }
  }

  private void addUp() {
    plan.copy(in(plan.input(), plan.rank), sum(plan.rank), bytes(plan.rank));
    for (int distance = 1; distance < plan.size; distance++) {
      int leaving = plan.around(distance - 1);
      int block = plan.around(distance);
      plan.send(plan.around(-1), sum(leaving), bytes(leaving));
      plan.receive(plan.around(1), sum(block), bytes(block));
      plan.await();
      plan.reduce(sum(block), in(plan.input(), block), sum(block), bytes(block));
    }
  }

  /** Each rank has finished the block of the rank before it. */
  private void handOut() {
    int finished = plan.around(-1);
    for (int distance = 1; distance < plan.size; distance++) {
      plan.send(plan.around(distance), sum(finished), bytes(finished));
    }
    keep(finished);
    for (int distance = 1; distance < plan.size; distance++) {
      int block = plan.around(distance - 1);
      plan.receive(plan.around(distance), sum(block), bytes(block));
    }
    plan.await();
    for (int distance = 1; distance < plan.size; distance++) {
      keep(plan.around(distance - 1));
    }
  }

  private void keep(int block) {
    plan.copy(sum(block), in(Slot.RECEIVE.at(0), block), bytes(block));
  }

  private Place sum(int block) {
    return space.plus(block * slice);
  }

  private Place in(Place vector, int block) {
    return vector.plus(blocks.offset(block) + done);
  }

  private long bytes(int block) {
    return Math.clamp(blocks.bytes(block) - done, 0, slice);
  }
}
