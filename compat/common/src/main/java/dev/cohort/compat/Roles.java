package dev.cohort.compat;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;

/** Says which arguments of a collective call count on a rank. The others may hold anything. */
public final class Roles {
  private Roles() {}

  /** Returns whether the caller is the root, which is in Cohort's numbers. */
  public static boolean isRoot(Comm comm, int root) {
    return root == (comm.isInter() ? Mpi.ROOT : comm.rank());
  }

  /** Returns whether the caller has a block of its own to give to the root, or to get from it. */
  public static boolean hasBlock(int root) {
    return root != Mpi.ROOT && root != Mpi.PROC_NULL;
  }

  /** Returns how many ranks a buffer has blocks for. */
  public static int partners(Comm comm) {
    return comm.isInter() ? comm.remoteSize() : comm.size();
  }
}
