package dev.cohort.mpi;

import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Context.Lane;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.transport.Address;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the contexts of new communicators. Each rank picks the id on which it will receive, so one
 * exchange among the ranks concerned is enough, and no call ever has to try again.
 */
final class Creation {
  private static final int ID = 0;
  private static final int COLOR = 1;
  private static final int KEY = 2;
  private static final int[] NONE = {};

  private static final class Order {
    static final Comparator<Address> OF_ADDRESSES =
        Comparator.comparing(Address::job).thenComparingInt(Address::rank);
  }

  private Creation() {}

  /** What all ranks of a communicator, of both its groups, tell each other. */
  private static final class Offers {
    private final Comm parent;
    private final int fields;
    private final int[] all;
    private final Collecting exchange;

    /** Where the local group starts among the offers. */
    private final int shift;

    Offers(Comm parent, String call, boolean blocking, int... mine) {
      this.parent = parent;
      Context context = parent.context;
      fields = mine.length;
      all = new int[(context.size() + context.remoteSize()) * fields];
      shift = context.remoteSize() == 0 || comesFirst(parent) ? 0 : context.remoteSize();
      Comm over = parent.bothGroups();
      exchange = blocking ? over.collecting() : new Collecting();
      exchange
          .set(over, call, Collective.ALL_GATHER)
          .purpose(Purpose.of(call))
          .send(Buf.of(mine))
          .receive(Buf.of(all));
    }

    /** Returns one field of each offer, by place. */
    int[] field(int field) {
      if (fields == 1 && shift == 0) {
        return all;
      }
      int[] values = new int[all.length / fields];
      for (int place = 0; place < values.length; place++) {
        values[place] = all[(place + shift) % values.length * fields + field];
      }
      return values;
    }

    Context sameRanks() {
      Context old = parent.context;
      return new Context(old.local(), old.remote(), old.rank(), field(ID));
    }
  }

  private static Offers exchange(Comm parent, String call, int... mine) {
    if (Interception.sees(parent)) {
      return Interception.around(
          parent, call, Interceptor.Mode.BLOCKING, () -> exchange(parent, call, mine));
    }
    var offers = new Offers(parent, call, true, mine);
    try {
      offers.exchange.runBlocking();
    } catch (RuntimeException e) {
      parent.owner.contextIds.free(mine[ID]);
      throw e;
    }
    return offers;
  }

  /** Returns the ranks of both groups as one group, in an order on which both agree. */
  static Context bothGroups(Comm inter) {
    int size = inter.size();
    int all = size + inter.remoteSize();
    int first = comesFirst(inter) ? 0 : size;
    return inter
        .context
        .in(Lane.BOTH_GROUPS)
        .among(IntStream.range(0, all).map(i -> (first + i) % all).toArray());
  }

  private static boolean comesFirst(Comm inter) {
    return precedes(inter.owner, inter.context.peer(0), inter.context.peer(inter.size()));
  }

  private static boolean precedes(Rank owner, int peer, int other) {
    return precedes(owner.engine.addressOf(peer), owner.engine.addressOf(other));
  }

  static boolean precedes(Address rank, Address other) {
    return Order.OF_ADDRESSES.compare(rank, other) < 0;
  }

  static Context duplicate(Comm parent, String call) {
    return exchange(parent, call, parent.owner.contextIds.take()).sameRanks();
  }

  /** Starts a {@link #duplicate} that no interceptor or handler sees. The result waits for it. */
  static Supplier<Context> startDuplicate(Comm parent, String call) {
    var offers = new Offers(parent, call, false, parent.owner.contextIds.take());
    offers.exchange.prepare(parent, false);
    Operation exchange = offers.exchange.open(parent, false);
    parent.engine.startInBackground(exchange, offers);
    return () -> {
      parent.engine.await(exchange);
      offers.exchange.close(true);
      MpiException failure = exchange.error();
      if (failure != null) {
        throw failure;
      }
      return offers.sameRanks();
    };
  }

  static ValueRequest<Comm> duplicateAsync(Comm parent) {
    if (Interception.sees(parent)) {
      return Interception.around(
          parent, "duplicateAsync", Interceptor.Mode.NONBLOCKING, () -> duplicateAsync(parent));
    }
    String call = "duplicateAsync";
    parent.requireLive(call);
    int id = parent.owner.contextIds.take();
    var offers = new Offers(parent, call, false, id);
    parent.owner.hold(id, parent.context);
    ErrorHandler handler = parent.errorHandler();
    var copies = new Attributes(parent);
    Supplier<Comm> maker =
        () -> {
          Comm copy = parent.sibling(offers.sameRanks());
          copy.setErrorHandler(handler);
          copy.attributes().take(copies);
          return copy;
        };
    try {
      // The exchange starts first, so that a callback that throws leaves no other rank waiting.
      ValueRequest<Comm> request = Request.launch(new ValueRequest<>(offers.exchange, maker));
      parent.attributes().copyTo(copies);
      return request;
    } catch (RuntimeException e) {
      parent.owner.free(id);
      copies.clear();
      throw e;
    }
  }

  /** Returns null for no colour, and on an intercommunicator for one that only one group has. */
  static @Nullable Context split(Comm parent, String call, int color, int key) {
    return split(parent, call, color, key, false);
  }

  /** Hosts are numbered within a job, and ranks of different jobs share no heap. */
  static @Nullable Context splitShared(Comm parent, int key) {
    return split(parent, "splitShared", parent.owner.host(), key, true);
  }

  private static @Nullable Context split(
      Comm parent, String call, int color, int key, boolean withinJob) {
    if (color < 0 && color != Mpi.UNDEFINED) {
      throw parent.fail(
          ErrorClass.ARG, call, "colour " + color + " is neither 0 or more nor UNDEFINED");
    }
    int id = parent.owner.contextIds.take();
    Offers offers = exchange(parent, call, id, color, key);
    int[] colors = offers.field(COLOR);
    for (int place = 0; withinJob && place < colors.length; place++) {
      if (!parent.owner.isOfOwnJob(parent.context.peer(place))) {
        colors[place] = Mpi.UNDEFINED;
      }
    }
    int[] keys = offers.field(KEY);
    int[] local = ordered(0, parent.size(), color, colors, keys);
    int[] remote = ordered(parent.size(), colors.length, color, colors, keys);
    if (color == Mpi.UNDEFINED || (parent.isInter() && remote.length == 0)) {
      parent.owner.contextIds.free(id);
      return null;
    }
    return parent.context.select(local, remote, offers.field(ID));
  }

  /** Returns the places in a range that have a colour, by key and then by place. */
  private static int[] ordered(int from, int to, int color, int[] colors, int[] keys) {
    long[] sorted = new long[to - from];
    int found = 0;
    for (int place = from; place < to; place++) {
      if (colors[place] == color) {
        sorted[found++] = (long) keys[place] << 32 | place;
      }
    }
    Arrays.sort(sorted, 0, found);
    int[] places = new int[found];
    Arrays.setAll(places, i -> (int) sorted[i]);
    return places;
  }

  static @Nullable Context create(Comm parent, Group group) {
    int[] places = places(parent, "create", group);
    int rank = group.rank();
    // Disjoint groups have different first ranks.
    int color = rank == Mpi.UNDEFINED ? rank : parent.isInter() ? 0 : places[0];
    Context made = split(parent, "create", color, rank);
    if (made != null && !group.equals(new Group(parent.owner, made.local()))) {
      parent.owner.contextIds.free(made.id());
      throw parent.fail(
          ErrorClass.GROUP, "create", "the group's ranks did not all give this group");
    }
    return made;
  }

  static Context merge(Comm inter, boolean high) {
    Offers offers = exchange(inter, "merge", inter.owner.contextIds.take(), high ? 1 : 0);
    int size = inter.size();
    int[] highs = offers.field(COLOR);
    boolean localFirst = highs[0] == highs[size] ? offers.shift == 0 : highs[0] == 0;
    int[] places =
        IntStream.range(0, highs.length)
            .map(i -> (i + (localFirst ? 0 : size)) % highs.length)
            .toArray();
    return inter.context.select(places, NONE, offers.field(ID));
  }

  /** Makes a communicator with no call by the parent's other ranks. */
  static Comm ofGroup(Comm parent, String call, Group group, int tag) {
    return new Comm(parent.owner, duplicate(meeting(parent, call, group, tag), call), parent);
  }

  static Comm ofGroups(Comm parent, Group local, Group remote, int tag) {
    String call = "createIntercomm";
    try {
      local.requireMadeBy(parent.owner);
      remote.requireMadeBy(parent.owner);
    } catch (MpiException e) {
      throw parent.raise(call, e);
    }
    if (local.rank() == Mpi.UNDEFINED
        || remote.size() == 0
        || local.intersection(remote).size() > 0) {
      throw parent.fail(
          ErrorClass.GROUP,
          call,
          "the groups must be disjoint and not empty, with the caller in the local one");
    }
    boolean first = precedes(parent.owner, local.members.peer(0), remote.members.peer(0));
    Comm meeting = meeting(parent, call, first ? local.union(remote) : remote.union(local), tag);
    int[] ids = exchange(meeting, call, parent.owner.contextIds.take()).field(ID);
    var context =
        meeting.context.select(places(meeting, call, local), places(meeting, call, remote), ids);
    return new Comm(parent.owner, context, parent);
  }

  /** Returns a communicator for one collective call, which its tag keeps apart from others. */
  private static Comm meeting(Comm parent, String call, Group group, int tag) {
    parent.requireLive(call);
    if (group.rank() == Mpi.UNDEFINED) {
      throw parent.fail(ErrorClass.GROUP, call, "the caller is not in the group");
    }
    Comm meeting =
        parent.hidden(parent.context.in(Lane.CREATION).among(places(parent, call, group)));
    meeting.agenda.skipTo(tag);
    return meeting;
  }

  private static int[] places(Comm parent, String call, Group group) {
    try {
      return group.ranksIn(parent, "communicator");
    } catch (MpiException e) {
      throw parent.raise(call, e);
    }
  }
}
