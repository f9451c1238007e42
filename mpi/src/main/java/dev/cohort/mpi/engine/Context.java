package dev.cohort.mpi.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one communicator's messages apart from all others. It has several {@link Lane lanes}, and
 * in each, collective calls are apart from other messages.
 *
 * <p>A partner is a rank that a message may name: one of the remote group if there is one, and
 * otherwise of the local group. A place counts through the local group and then the remote one.
 */
public final class Context {
  /** The kinds of traffic. Each takes two ids, of which the odd one is for collective calls. */
  public enum Lane {
    USER,
    PARTITION_HEADERS,
    PARTITIONS,
    /** For making a communicator among only some ranks. */
    CREATION,
    /** For making one from both groups of an intercommunicator. */
    BOTH_GROUPS,
    BARRIER_GROUPS
  }

  static final int IDS = 16;

  private final Members local;
  private final @Nullable Members remote;
  private final Members partners;
  private final int firstPartner;
  private final int rank;
  private final int id;
  private final int[] ids;

  /**
   * Makes a context.
   *
   * @param ids the id from {@link ContextIds} on which the rank at each place receives
   */
  public Context(Members local, @Nullable Members remote, int rank, int[] ids) {
    this.local = local;
    this.remote = remote;
    this.rank = rank;
    this.ids = ids;
    id = ids[rank];
    partners = remote == null ? local : remote;
    firstPartner = remote == null ? 0 : local.size();
  }

  public Members local() {
    return local;
  }

  public @Nullable Members remote() {
    return remote;
  }

  public Members partners() {
    return partners;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return local.size();
  }

  /** Returns the size of the remote group, or 0. */
  public int remoteSize() {
    return ids.length - local.size();
  }

  public int id() {
    return id;
  }

  public int idAt(int place) {
    return ids[place];
  }

  /** Returns the envelope of a point-to-point message for a partner. */
  public long envelope(int partner, int tag) {
    return Envelope.of(ids[firstPartner + partner], tag);
  }

  /** Returns the envelope of a collective call's message, to which the call's number is added. */
  public long collectiveEnvelope(int place) {
    return Envelope.of(ids[place] + 1, 0);
  }

  /** Returns the peer at a place. */
  public int peer(int place) {
    return place < size() ? local.peer(place) : partners.peer(place - size());
  }

  /** Returns the number of ranks in both groups. */
  public int places() {
    return ids.length;
  }

  /** Returns a peer's place, or {@link Members#NONE}. */
  public int placeOf(int peer) {
    int partner = partners.rankOf(peer);
    return partner == Members.NONE ? local.rankOf(peer) : firstPartner + partner;
  }

  /** Returns the same ranks in another lane. */
  public Context in(Lane lane) {
    int[] shifted = new int[ids.length];
    Arrays.setAll(shifted, place -> ids[place] + 2 * lane.ordinal());
    return new Context(local, remote, rank, shifted);
  }

  /** Returns the same ranks under an id made from a hash, which {@link ContextIds} never gives. */
  public Context named(int hash) {
    int[] same = new int[ids.length];
    Arrays.fill(same, (hash | Integer.MIN_VALUE) & -IDS);
    return new Context(local, remote, rank, same);
  }

  /** Returns the ranks at some places, which include this one's, as one group. */
  public Context among(int[] places) {
    return select(places, new int[0], ids);
  }

  /** Returns the ranks at some places as a local and a remote group, with new ids by old place. */
  public Context select(int[] localPlaces, int[] remotePlaces, int[] newIds) {
    int[] selected = new int[localPlaces.length + remotePlaces.length];
    Members own = members(localPlaces, newIds, selected, 0);
    Members other = members(remotePlaces, newIds, selected, localPlaces.length);
    return new Context(own, other.size() == 0 ? null : other, own.rankOf(peer(rank)), selected);
  }

  private Members members(int[] places, int[] byPlace, int[] selected, int at) {
    int[] peers = new int[places.length];
    for (int i = 0; i < places.length; i++) {
      peers[i] = peer(places[i]);
      selected[at + i] = byPlace[places[i]];
    }
    return new Members(peers);
  }
}
