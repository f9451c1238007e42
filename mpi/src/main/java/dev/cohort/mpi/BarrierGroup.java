package dev.cohort.mpi;

import dev.cohort.mpi.collective.Meetings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some ranks of a communicator, which wait for each other. Making one takes no communication and
 * needs no freeing, so a group may be kept from the start or made for one use. Groups may overlap.
 */
public final class BarrierGroup {
  private final Comm comm;
  private final Meetings meetings;
  private final int[] members;
  private final int hash;

  /** Whom this rank meets, or null if it is no member. */
  private final int @Nullable [] partners;

  BarrierGroup(Comm comm, int[] ranks) {
    this.comm = comm;
    members = ranks.clone();
    Arrays.sort(members);
    comm.requireIntra("barrierGroup");
    int mixed = 0;
    try {
      comm.requireLive();
      for (int i = 0; i < members.length; i++) {
        Arguments.requireRank(comm.context, ErrorClass.RANK, "member", members[i]);
        if (i > 0 && members[i] == members[i - 1]) {
          throw new MpiException(ErrorClass.RANK, "rank " + members[i] + " is named twice");
        }
        mixed = Integer.rotateLeft((mixed + members[i] + 1) * 0x9E3779B9, 15);
      }
    } catch (MpiException e) {
      throw comm.raise("barrierGroup", e);
    }
    hash = mixed;
    meetings = comm.meetings();
    int place = Arrays.binarySearch(members, comm.rank());
    partners = place < 0 ? null : Meetings.partners(members, place);
  }

  /** Returns whether the caller is among the ranks. */
  public boolean isMember() {
    return partners != null;
  }

  /**
   * Waits until all members have called this. What each wrote to shared memory before its call is
   * then visible to all. Two ranks must wait in the groups that they share in the same order.
   */
  public void await() {
    if (Interception.sees(comm)) {
      Interception.around(comm, "barrierGroup", this::await);
      return;
    }
    try {
      comm.requireLive();
      if (partners == null) {
        throw new MpiException(ErrorClass.GROUP, "rank " + comm.rank() + " is not in " + this);
      }
      for (int partner : partners) {
        meetings.meet(partner, hash);
      }
    } catch (MpiException e) {
      throw comm.raise("barrierGroup", e);
    }
  }

  @Override
  public String toString() {
    return "the barrier group " + Arrays.toString(members);
  }
}
