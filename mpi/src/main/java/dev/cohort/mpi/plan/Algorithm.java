package dev.cohort.mpi.plan;

/** Every algorithm: its name, the collectives that it serves, and its precondition. */
enum Algorithm {
  BARRIER_DISSEMINATION("dissemination", Collective.BARRIER),
  BARRIER_CENTRAL("central", Collective.BARRIER),
  BARRIER_DIRECT("direct", Collective.BARRIER),
  BROADCAST_BINOMIAL("binomial", Collective.BROADCAST),
  BROADCAST_SCATTER_ALL_GATHER("scatter-allgather", Collective.BROADCAST),
  GATHER_BINOMIAL("binomial", Collective.GATHER),
  GATHER_LINEAR("linear", Collective.GATHER, Collective.GATHERV),
  SCATTER_BINOMIAL("binomial", Collective.SCATTER),
  SCATTER_LINEAR("linear", Collective.SCATTER, Collective.SCATTERV),
  ALL_GATHER_BRUCK("bruck", Collective.ALL_GATHER, Collective.ALL_GATHERV),
  ALL_GATHER_DIRECT("direct", Collective.ALL_GATHER, Collective.ALL_GATHERV),
  ALL_GATHER_RING("ring", Collective.ALL_GATHER, Collective.ALL_GATHERV),
  ALL_TO_ALL_BRUCK("bruck", Collective.ALL_TO_ALL),
  ALL_TO_ALL_PAIRWISE("pairwise", Collective.ALL_TO_ALL, Collective.ALL_TO_ALLV),
  REDUCE_BINOMIAL("binomial", Collective.REDUCE),
  REDUCE_HALVING("halving", Collective.REDUCE),
  REDUCE_PAIRWISE("pairwise", Collective.REDUCE),
  ALL_REDUCE_BOARD("board", Collective.ALL_REDUCE),
  ALL_REDUCE_BUTTERFLY("butterfly", Collective.ALL_REDUCE),
  ALL_REDUCE_CENTRAL("central", Collective.ALL_REDUCE),
  ALL_REDUCE_DIRECT("direct", Collective.ALL_REDUCE),
  ALL_REDUCE_HALVING("halving", Collective.ALL_REDUCE),
  ALL_REDUCE_RING("ring", Collective.ALL_REDUCE),
  REDUCE_SCATTER_BINOMIAL("binomial", Collective.REDUCE_SCATTER, Collective.REDUCE_SCATTER_BLOCK),
  REDUCE_SCATTER_HALVING("halving", Collective.REDUCE_SCATTER, Collective.REDUCE_SCATTER_BLOCK),
  REDUCE_SCATTER_PAIRWISE("pairwise", Collective.REDUCE_SCATTER, Collective.REDUCE_SCATTER_BLOCK),
  SCAN_DOUBLING("doubling", Collective.SCAN),
  EXCLUSIVE_SCAN_DOUBLING("doubling", Collective.EXCLUSIVE_SCAN),
  NEIGHBOR_ALL_GATHER_LINEAR(
      "linear", Collective.NEIGHBOR_ALL_GATHER, Collective.NEIGHBOR_ALL_GATHERV),
  NEIGHBOR_ALL_TO_ALL_LINEAR(
      "linear", Collective.NEIGHBOR_ALL_TO_ALL, Collective.NEIGHBOR_ALL_TO_ALLV);

  final String label;
  private final Collective collective;
  private final Collective otherForm;

  Algorithm(String label, Collective collective) {
    this(label, collective, collective);
  }

  Algorithm(String label, Collective collective, Collective otherForm) {
    this.label = label;
    this.collective = collective;
    this.otherForm = otherForm;
  }

  boolean serves(Collective wanted) {
    return wanted == collective || wanted == otherForm;
  }

  boolean appliesTo(Call call) {
    return serves(call.collective())
        && switch (this) {
          case REDUCE_HALVING, ALL_REDUCE_BOARD, ALL_REDUCE_HALVING, REDUCE_SCATTER_HALVING ->
              call.commutative();
          default -> true;
        };
  }

  /** Returns the {@link Plan#cuts cut} of its messages. */
  private int cut() {
    return switch (this) {
      case ALL_REDUCE_HALVING, REDUCE_HALVING, REDUCE_SCATTER_HALVING -> 1;
      case ALL_TO_ALL_BRUCK, GATHER_BINOMIAL, SCATTER_BINOMIAL -> 1;
      case ALL_REDUCE_RING, REDUCE_PAIRWISE, REDUCE_SCATTER_PAIRWISE -> 2;
      case ALL_GATHER_RING, BROADCAST_SCATTER_ALL_GATHER -> 2;
      case ALL_REDUCE_BOARD -> Plan.BOARD_CUT;
      default -> 0;
    };
  }

  Plan plan(Call call) {
    PlanBuilder plan = new PlanBuilder(call);
    plan.cut = cut();
    switch (this) {
      case BARRIER_DISSEMINATION -> Barrier.dissemination(plan);
      case BARRIER_CENTRAL -> Barrier.central(plan);
      case BARRIER_DIRECT -> Barrier.direct(plan);
      case BROADCAST_BINOMIAL -> Broadcast.binomial(plan);
      case BROADCAST_SCATTER_ALL_GATHER -> Broadcast.scatterAllGather(plan);
      case GATHER_BINOMIAL -> Gather.binomial(plan);
      case GATHER_LINEAR -> Gather.linear(plan);
      case SCATTER_BINOMIAL -> Scatter.binomial(plan);
      case SCATTER_LINEAR -> Scatter.linear(plan);
      case ALL_GATHER_BRUCK -> AllGather.bruck(plan);
      case ALL_GATHER_DIRECT -> AllGather.direct(plan);
      case ALL_GATHER_RING -> AllGather.ring(plan);
      case ALL_TO_ALL_BRUCK -> AllToAll.bruck(plan);
      case ALL_TO_ALL_PAIRWISE -> AllToAll.pairwise(plan);
      case REDUCE_BINOMIAL -> Reduce.binomial(plan);
      case REDUCE_HALVING -> Reduce.halving(plan);
      case REDUCE_PAIRWISE -> Reduce.pairwise(plan);
      case ALL_REDUCE_BOARD -> Board.allReduce(plan);
      case ALL_REDUCE_BUTTERFLY -> AllReduce.butterfly(plan);
      case ALL_REDUCE_CENTRAL -> AllReduce.central(plan);
      case ALL_REDUCE_DIRECT -> AllReduce.direct(plan);
      case ALL_REDUCE_HALVING -> AllReduce.halving(plan);
      case ALL_REDUCE_RING -> AllReduce.ring(plan);
      case REDUCE_SCATTER_BINOMIAL -> ReduceScatter.binomial(plan);
      case REDUCE_SCATTER_HALVING -> ReduceScatter.halving(plan);
      case REDUCE_SCATTER_PAIRWISE -> ReduceScatter.pairwise(plan);
      case SCAN_DOUBLING -> Scan.inclusive(plan);
      case EXCLUSIVE_SCAN_DOUBLING -> Scan.exclusive(plan);
      case NEIGHBOR_ALL_GATHER_LINEAR -> Neighborhood.allGather(plan);
      case NEIGHBOR_ALL_TO_ALL_LINEAR -> Neighborhood.allToAll(plan);
    }
    return plan.build();
  }
}
