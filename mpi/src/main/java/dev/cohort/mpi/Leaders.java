package dev.cohort.mpi;

import dev.cohort.mpi.dynamic.Line;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Context.Lane;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.transport.Address;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an intercommunicator of two groups, whose leaders swap lists of their ranks. */
final class Leaders implements Line {
  private static final String CALL = "createIntercomm";

  private final Comm local;
  private final @Nullable Comm bridge;
  private final int remoteLeader;
  private final int tag;
  private boolean comesFirst;

  /** One rank of a group, as the other group's ranks learn of it: a line of text. */
  private record Member(int id, Address address) {
    static Member parse(String line) {
      String[] words = line.split(" ", 3);
      return new Member(
          Integer.parseInt(words[0]), new Address(words[2], Integer.parseInt(words[1])));
    }

    String line() {
      return id + " " + address.rank() + " " + address.job() + "\n";
    }
  }

  private Leaders(Comm local, @Nullable Comm bridge, int remoteLeader, int tag) {
    this.local = local;
    this.bridge = bridge;
    this.remoteLeader = remoteLeader;
    this.tag = tag;
  }

  static Comm join(Comm local, int leader, @Nullable Comm bridge, int remoteLeader, int tag) {
    Context own = Creation.duplicate(local, CALL);
    try {
      return new Leaders(local, bridge, remoteLeader, tag).join(own, leader);
    } catch (RuntimeException e) {
      local.owner.contextIds.free(own.id());
      throw e;
    }
  }

  private Comm join(Context own, int leader) {
    List<Member> ours =
        IntStream.range(0, own.size())
            .mapToObj(rank -> new Member(own.idAt(rank), local.engine.addressOf(own.peer(rank))))
            .toList();
    List<Member> theirs = learn(ours, leader);
    List<Member> all = Stream.concat(ours.stream(), theirs.stream()).toList();
    if (all.stream().map(Member::address).distinct().count() < all.size()) {
      throw local.fail(ErrorClass.GROUP, CALL, "the two groups share a rank");
    }
    if (all.stream().map(member -> member.address.job()).distinct().count() > 1) {
      // Some ranks may have no way to each other yet.
      comesFirst = Creation.precedes(ours.getFirst().address, theirs.getFirst().address);
      var encounter = new Encounter(local, CALL, leader, ErrorClass.COMM, () -> this);
      return Encounter.asOneCall(local, CALL, leader, () -> encounter.meet(own));
    }
    int[] peers =
        theirs.stream().mapToInt(member -> local.engine.indexOf(member.address)).toArray();
    int[] ids = all.stream().mapToInt(Member::id).toArray();
    return new Comm(
        local.owner, new Context(own.local(), new Members(peers), own.rank(), ids), local);
  }

  private List<Member> learn(List<Member> ours, int leader) {
    String text = "";
    try {
      if (local.rank() == leader) {
        text = swap(ours.stream().map(Member::line).collect(Collectors.joining()));
      }
    } finally {
      // Even after a failure, so that the leader's group is not left waiting.
      text = local.broadcastObject(text, String.class, leader);
    }
    if (text.isEmpty()) {
      throw local.fail(ErrorClass.COMM, CALL, "the leader could not reach the other group");
    }
    return text.lines().map(Member::parse).toList();
  }

  @Override
  public String swap(String mine) {
    if (bridge == null) {
      throw local.fail(ErrorClass.COMM, CALL, "the leader's bridge is null");
    }
    try {
      bridge.requireLive();
      Arguments.peer(bridge.context, "remote leader", remoteLeader);
      Arguments.requireTag(tag);
      Comm line = local.unhandled(bridge.context.in(Lane.CREATION));
      Request sent = line.async().sendObject(mine, remoteLeader, tag);
      String theirs =
          Uninterrupted.matchedProbe(line, remoteLeader, tag).receiveObject(String.class);
      sent.await();
      return theirs;
    } catch (MpiException e) {
      throw local.raise(CALL, e);
    }
  }

  @Override
  public boolean listens() {
    return comesFirst;
  }
}
