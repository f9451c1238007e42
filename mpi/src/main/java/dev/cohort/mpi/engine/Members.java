package dev.cohort.mpi.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of peers, by their indices in one engine. */
public final class Members {
  /** The rank of a peer that is not a member. */
  public static final int NONE = -1;

  private final int[] peers;
  private volatile int @Nullable [] ranks;

  /** Takes over an array of distinct peers. */
  public Members(int[] peers) {
    this.peers = peers;
  }

  public int size() {
    return peers.length;
  }

  public int peer(int rank) {
    return peers[rank];
  }

  public int rankOf(int peer) {
    if (peer < peers.length && peers[peer] == peer) {
      return peer;
    }
    int[] known = ranks;
    if (known == null) {
      ranks = known = invert();
    }
    return known[find(known, peer)];
  }

  /** A hash table, since indices grow with every job that a rank has ever met. */
  private int[] invert() {
    int[] table = new int[4 * Integer.highestOneBit(peers.length + 1)];
    Arrays.fill(table, NONE);
    for (int rank = 0; rank < peers.length; rank++) {
      table[find(table, peers[rank])] = rank;
    }
    return table;
  }

  /** Returns the slot that has a peer's rank, or the empty one where that belongs. */
  private int find(int[] table, int peer) {
    int slot = (peer * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(table.length) + 1);
    while (table[slot] != NONE && peers[table[slot]] != peer) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
