package dev.cohort.mpi;

import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.plan.Collective;

/** How the send or the receive buffer of a collective call divides among the ranks. */
enum Shape {
  /** This rank has no such buffer. */
  NONE,
  /** A single block, or a whole vector. */
  ONE,
  /** An equal block for each rank. */
  EQUAL,
  /** A block for each rank, as its {@link Blocks} say. */
  LISTED;

  /** A rank's part in a call. In one with no root, all are BOTH. */
  enum Role {
    /** The root of an intracommunicator, which has a block of its own too. */
    BOTH(true, true),
    ROOT(true, false),
    LEAF(false, true),
    /** Another rank of the root's group, on an intercommunicator. */
    NEITHER(false, false);

    final boolean isRoot;
    final boolean hasBlock;

    Role(boolean isRoot, boolean hasBlock) {
      this.isRoot = isRoot;
      this.hasBlock = hasBlock;
    }

    /** Returns the caller's part in a call with a root, which this does not check. */
    static Role of(Comm comm, int root) {
      if (comm.isInter()) {
        return root == Mpi.ROOT ? ROOT : root == Mpi.PROC_NULL ? NEITHER : LEAF;
      }
      return root == comm.rank() ? BOTH : LEAF;
    }
  }

  static Shape sent(Collective collective, Role role) {
    return switch (collective) {
      case BARRIER, BROADCAST -> NONE;
      case SCATTER -> role.isRoot ? EQUAL : NONE;
      case SCATTERV -> role.isRoot ? LISTED : NONE;
      case ALL_TO_ALL, NEIGHBOR_ALL_TO_ALL, REDUCE_SCATTER_BLOCK -> EQUAL;
      case ALL_TO_ALLV, NEIGHBOR_ALL_TO_ALLV, REDUCE_SCATTER -> LISTED;
      default -> role.hasBlock ? ONE : NONE;
    };
  }

  static Shape received(Collective collective, Role role) {
    return switch (collective) {
      case BARRIER -> NONE;
      case BROADCAST -> role == Role.NEITHER ? NONE : ONE;
      case GATHER -> role.isRoot ? EQUAL : NONE;
      case GATHERV -> role.isRoot ? LISTED : NONE;
      case REDUCE -> role.isRoot ? ONE : NONE;
      case ALL_GATHER, ALL_TO_ALL, NEIGHBOR_ALL_GATHER, NEIGHBOR_ALL_TO_ALL -> EQUAL;
      case ALL_GATHERV, ALL_TO_ALLV, NEIGHBOR_ALL_GATHERV, NEIGHBOR_ALL_TO_ALLV -> LISTED;
      default -> role.hasBlock ? ONE : NONE;
    };
  }

  /**
   * Checks that a buffer has this shape, and returns the bytes of a block.
   *
   * @param own the index of the caller's own block among the ranks', or -1 if it has none
   */
  long blockBytes(String role, Operand buffer, BlockList blocks, int own, int ranks) {
    if (this == NONE) {
      return 0;
    }
    buffer.require(role);
    if (this == LISTED) {
      if (blocks.size() != ranks) {
        throw miscount(role, blocks.size() + " blocks are not one for each of " + ranks + " ranks");
      }
      return own < 0 ? 0 : blocks.bytes(own);
    }
    if (this == ONE || buffer.count == 0) {
      return buffer.bytes();
    }
    if (ranks == 0 || buffer.count % ranks != 0) {
      throw miscount(role, "count " + buffer.count + " does not divide among " + ranks + " ranks");
    }
    return buffer.bytes() / ranks;
  }

  /** Returns the blocks of a buffer that has passed {@link #blockBytes}, which gave their size. */
  BlockList blocks(TypeMap type, BlockList listed, long bytes, int ranks) {
    return switch (this) {
      case NONE -> BlockList.NONE;
      case LISTED -> listed;
      case ONE, EQUAL -> BlockList.alike(this == ONE ? 1 : ranks, bytes, type.signature(bytes));
    };
  }

  private static MpiException miscount(String role, String why) {
    return new MpiException(ErrorClass.COUNT, "the " + role + " buffer's " + why);
  }
}
