package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Signature;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.plan.Neighbors;
import dev.cohort.mpi.plan.Place;
import dev.cohort.mpi.plan.Plan;
import dev.cohort.mpi.plan.Slot;
import dev.cohort.mpi.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each message of a plan its {@link CallStamp}. Where types vary by block, a message that is
 * just one block of a user's buffer has that block's type, and any other matches every type.
 */
final class Stamps {
  private final Call call;
  private final Typing typing;
  private final int common;

  /** The blocks that have data, by their offsets. */
  private final Map<Long, Block> sent;

  private final Map<Long, Block> received;

  /** A block, and how many empty ones come before it on parallel edges of a topology. */
  private record Block(long bytes, int type, int skipped) {}

  Stamps(Call call, Typing typing, int common) {
    this.call = call;
    this.typing = typing;
    this.common = common;
    Neighbors edges =
        call.collective() == Collective.NEIGHBOR_ALL_TO_ALLV ? call.neighbors() : null;
    sent = index(typing.sent(), edges == null ? List.of() : edges.destinations(), false);
    received =
        edges == null
            ? index(typing.received(), List.of(), false)
            : index(typing.received(), edges.sources(), edges.cartesian());
  }

  /** An empty block sends nothing, so the next one from the same rank could pass for it. */
  private Map<Long, Block> index(BlockList blocks, List<Integer> peers, boolean crosswise) {
    if (!typing.byBlock()) {
      return Map.of();
    }
    int[] skipped = new int[blocks.size()];
    Map<Integer, Integer> empties = new HashMap<>();
    for (int turn = 0; turn < peers.size(); turn++) {
      int edge = crosswise ? turn ^ 1 : turn;
      skipped[edge] = empties.getOrDefault(peers.get(edge), 0);
      if (blocks.bytes(edge) == 0) {
        empties.put(peers.get(edge), skipped[edge] + 1);
      }
    }
    Map<Long, Block> byOffset = new HashMap<>();
    long offset = 0;
    for (int block = 0; block < skipped.length; block++) {
      long bytes = blocks.bytes(block);
      if (bytes > 0) {
        byOffset.put(offset, new Block(bytes, blocks.type(block), skipped[block]));
      }
      offset += bytes;
    }
    return byOffset;
  }

  /** Returns the stamp of a step's message, and checks a block that this rank sends itself. */
  int of(Plan plan, int index) {
    return CallStamp.withCut(typed(plan, index), plan.cuts().get(index));
  }

  private int typed(Plan plan, int index) {
    if (!typing.byBlock()) {
      return common;
    }
    Step step = plan.steps().get(index);
    if (step instanceof Step.Send(int peer, Place _, long bytes)) {
      return stamp(peer, plan.originOfSend(index), bytes);
    }
    if (step instanceof Step.Receive(int peer, Place into, long bytes)) {
      return stamp(peer, into, bytes);
    }
    if (step instanceof Step.Copy(Place from, Place into, long bytes)) {
      Block source = at(from, bytes);
      Block target = at(into, bytes);
      if (source != null && target != null) {
        requireMatch(source.type, target.type);
      }
    }
    return common;
  }

  private int stamp(int peer, Place place, long bytes) {
    // A group passes an allgatherv's result around in any pieces, and all its ranks know the whole.
    if (call.collective() == Collective.ALL_GATHERV && peer < call.size()) {
      return common;
    }
    Block block = at(place, bytes);
    return block == null
        ? CallStamp.forBlock(common, call, 0, 0)
        : CallStamp.forBlock(common, call, block.type, block.skipped);
  }

  private @Nullable Block at(Place place, long bytes) {
    Block block =
        place.slot() == Slot.SCRATCH
            ? null
            : (place.slot() == Slot.SEND ? sent : received).get(place.offset());
    return block != null && block.bytes == bytes ? block : null;
  }

  private static void requireMatch(int sent, int received) {
    if (sent != received && sent != 0 && received != 0) {
      throw new MpiException(
          ErrorClass.TYPE,
          "this rank sends itself a block of %s, but receives it as %s"
              .formatted(name(sent), name(received)));
    }
  }

  private static String name(int type) {
    int element = Signature.element(type);
    String name = TypeMap.elementName(element);
    return element == TypeMap.MIXED_ELEMENT
        ? name + " #" + Integer.toHexString(Signature.call(type))
        : name;
  }
}
