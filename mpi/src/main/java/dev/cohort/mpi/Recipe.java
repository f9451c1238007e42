package dev.cohort.mpi;

import dev.cohort.mpi.Shape.Role;
import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.collective.Boards;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.collective.Script;
import dev.cohort.mpi.collective.Typing;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.plan.Neighbors;
import dev.cohort.mpi.plan.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collective call that has been checked and planned. It fits any call that differs only in
 * memory.
 */
final class Recipe {
  /** How a call uses its receive buffer. */
  enum Use {
    NONE,
    READ,
    OVERWRITE,
    UPDATE
  }

  private final Collective collective;
  private final int root;
  private final long form;
  private final @Nullable Op<?> op;
  private final long sendCount;
  private final long receiveCount;
  private final TypeMap sendType;
  private final TypeMap receiveType;
  private final BlockList sendBlocks;
  private final BlockList receiveBlocks;

  final boolean readsInput;
  final Use resultUse;
  final Script script;

  /** The quick way, if both datatypes are plain. */
  final @Nullable Rerun rerun;

  Recipe(Collecting call, Comm comm) {
    collective = call.collective;
    root = call.root;
    form = call.form();
    op = call.op;
    sendCount = call.input.count;
    receiveCount = call.result.count;
    sendType = call.input.type;
    receiveType = call.result.type;
    sendBlocks = call.sendBlocks;
    receiveBlocks = call.receiveBlocks;

    Context context = comm.context;
    Neighbors neighbors = neighbors(comm);
    Role role = role(comm);
    Shape sent = Shape.sent(collective, role);
    Shape received = Shape.received(collective, role);
    // Away from the root, the one buffer is simply the only one that the call needs.
    boolean inPlace = call.oneBuffer && sent != Shape.NONE && received != Shape.NONE;
    if (inPlace && (collective == Collective.SCATTER || collective == Collective.SCATTERV)) {
      received = Shape.NONE;
    } else if (inPlace) {
      received = received == Shape.ONE ? sent : received;
      sent = Shape.NONE;
    } else if (call.oneBuffer && sendBlocks.size() > 0 && role == Role.LEAF) {
      throw new MpiException(
          ErrorClass.ROOT, "only the root, " + root + ", may use the form that takes one buffer");
    }
    readsInput = sent != Shape.NONE;
    resultUse = received == Shape.NONE ? Use.NONE : use(role, inPlace);

    // A reduction's blocks are those of the local group, even on an intercommunicator.
    boolean hasOwnBlock = collective.reduces() || (neighbors == null && !comm.isInter());
    int own = hasOwnBlock ? context.rank() : -1;
    int ranks = hasOwnBlock ? context.size() : context.partners().size();
    int destinations = neighbors == null ? ranks : neighbors.destinations().size();
    int sources = neighbors == null ? ranks : neighbors.sources().size();
    long sentBytes = sent.blockBytes("send", call.input, sendBlocks, own, destinations);
    long receivedBytes = received.blockBytes("receive", call.result, receiveBlocks, own, sources);
    boolean twoWays = readsInput && resultUse != Use.NONE;
    BlockList sentList = sent.blocks(sendType, sendBlocks, sentBytes, destinations);
    BlockList receivedList = received.blocks(receiveType, receiveBlocks, receivedBytes, sources);
    if (twoWays && hasOwnBlock) {
      requireAgreement(sentBytes, receivedBytes);
      requireMatch(typeOf(sentList, own), typeOf(receivedList, own), sentBytes);
    }

    long bytes = readsInput ? sentBytes : receivedBytes;
    List<Long> sendBytes = sent == Shape.LISTED ? sendBlocks.bytes() : List.of();
    List<Long> receiveBytes =
        collective == Collective.REDUCE_SCATTER
            ? sendBlocks.bytes()
            : received == Shape.LISTED ? receiveBlocks.bytes() : List.of();
    Reducer reducer = reducer(readsInput ? call.input : call.result, role);
    long unit = reducer == null ? 1 : requireWhole(reducer.unit(), bytes, receiveBytes);
    int plannedRoot =
        role == Role.ROOT ? Call.THIS_RANK : role == Role.NEITHER ? Call.OTHER_RANK : root;
    var planned =
        new Call(
            collective,
            context.rank(),
            context.size(),
            plannedRoot,
            bytes,
            sendBytes,
            receiveBytes,
            unit,
            reducer == null || reducer.commutative(),
            inPlace,
            context.remoteSize(),
            receivedBytes,
            neighbors);
    int whole = signature(sentBytes, receivedBytes);
    boolean byBlock = !collective.reduces() && (variesByPair() || (comm.isInter() && whole == 0));
    var typing =
        new Typing(readsInput ? sendType : receiveType, whole, byBlock, sentList, receivedList);
    Placement placement = comm.recipes.placement(comm);
    Boards boards = comm.owner.boards;
    script =
        new Script(
            comm.engine,
            context,
            comm.agenda,
            boards,
            planned,
            placement,
            reducer,
            call.purpose,
            typing);
    rerun = isPlain() ? new Rerun(call, script, twoWays) : null;
  }

  @SuppressWarnings("EnumOrdinal") // The word stays in this process.
  static long form(Collective collective, boolean oneBuffer, Purpose purpose, int root) {
    return (long) root << 32
        | collective.ordinal() << 16
        | purpose.ordinal() << 1
        | (oneBuffer ? 1 : 0);
  }

  private boolean isPlain() {
    return (sendCount < 0 || sendType.isPlain()) && (receiveCount < 0 || receiveType.isPlain());
  }

  private @Nullable Neighbors neighbors(Comm comm) {
    Neighbors neighbors = collective.amongNeighbors() ? comm.neighbors() : null;
    if (collective.amongNeighbors() && neighbors == null) {
      throw new MpiException(ErrorClass.TOPOLOGY, "the communicator has no topology");
    }
    return neighbors;
  }

  private Role role(Comm comm) {
    if (!collective.hasRoot()) {
      return Role.BOTH;
    }
    Role role = Role.of(comm, root);
    if (role.hasBlock) {
      Arguments.requireRank(comm.context, ErrorClass.ROOT, "root", root);
    }
    return role;
  }

  private Use use(Role role, boolean inPlace) {
    if (collective == Collective.BROADCAST && role.isRoot) {
      return Use.READ;
    }
    // These leave rank 0's buffer, or the null process's blocks, as they are.
    boolean partial = collective == Collective.EXCLUSIVE_SCAN || collective.amongNeighbors();
    return inPlace || partial ? Use.UPDATE : Use.OVERWRITE;
  }

  private @Nullable Reducer reducer(Operand data, Role role) {
    if (op == null && collective.reduces()) {
      throw new MpiException(ErrorClass.OP, "the operator is null");
    }
    // An empty buffer may have no element type for an operator to fit.
    return op == null || data.bytes() == 0 || role == Role.NEITHER ? null : op.reducer(data.type);
  }

  /** Returns the signature that all ranks of the group must have in common, or 0 if none. */
  private int signature(long sentBytes, long receivedBytes) {
    return switch (collective) {
      case BARRIER -> 0;
      case ALL_GATHERV -> ofAll(receiveType, receiveBlocks);
      case REDUCE_SCATTER -> ofAll(sendType, sendBlocks);
      default -> {
        int received = signature(receiveType, receivedBytes);
        int sent = readsInput ? signature(sendType, sentBytes) : received;
        yield resultUse == Use.NONE || sent == received ? sent : 0;
      }
    };
  }

  private static int ofAll(TypeMap joined, BlockList blocks) {
    return blocks.hasUntyped() ? 0 : joined.signature(joined.size());
  }

  private int signature(TypeMap type, long bytes) {
    return !variesByPair() && bytes > 0 ? type.signature(bytes) : type.element();
  }

  /** Returns whether two pairs of ranks may trade different blocks. */
  private boolean variesByPair() {
    return switch (collective) {
      case GATHERV, SCATTERV, ALL_GATHERV, ALL_TO_ALLV -> true;
      default -> collective.amongNeighbors();
    };
  }

  private static int typeOf(BlockList blocks, int own) {
    return blocks.type(blocks.size() == 1 ? 0 : own);
  }

  /** Checks the block that this rank sends to itself. */
  private void requireAgreement(long sentBytes, long receivedBytes) {
    if (sentBytes != receivedBytes) {
      throw new MpiException(
          ErrorClass.COUNT,
          "this rank's block is %d bytes in the send buffer%s, but %d in the receive buffer%s"
              .formatted(
                  sentBytes,
                  countOf(sendCount, sendBlocks),
                  receivedBytes,
                  countOf(receiveCount, receiveBlocks)));
    }
  }

  /** The count of joined blocks is none that the user gave. */
  private static String countOf(long count, BlockList blocks) {
    return blocks.size() > 0 ? "" : " (count " + count + ")";
  }

  private void requireMatch(int sent, int received, long bytes) {
    if (sent != received && sent != 0 && received != 0 && bytes > 0) {
      throw new MpiException(
          ErrorClass.TYPE,
          sendType.describe(sent) + " cannot be received as " + receiveType.describe(received));
    }
  }

  private static long requireWhole(long unit, long bytes, List<Long> blocks) {
    long odd = bytes;
    for (long block : blocks) {
      odd = block % unit == 0 ? odd : block;
    }
    if (odd % unit != 0) {
      throw new MpiException(
          ErrorClass.COUNT,
          odd
              + " bytes are no multiple of the "
              + unit
              + " that the operator takes at a time, such as a (value, index) pair");
    }
    return unit;
  }

  boolean fits(
      long form,
      @Nullable Op<?> op,
      long sendCount,
      TypeMap sendType,
      BlockList sendBlocks,
      long receiveCount,
      TypeMap receiveType,
      BlockList receiveBlocks) {
    return this.form == form
        && this.op == op
        && this.sendCount == sendCount
        && this.receiveCount == receiveCount
        && (this.sendType == sendType || sendCount < 0 || ignoresTypeOf(sendBlocks))
        && (this.receiveType == receiveType || receiveCount < 0 || ignoresTypeOf(receiveBlocks))
        && this.sendBlocks.equals(sendBlocks)
        && this.receiveBlocks.equals(receiveBlocks);
  }

  /**
   * Blocks with gaps have a new type for each call. Their list says all that a plan needs of it,
   * but an operator is bound to its type, and a rerun takes the buffer for a plain one.
   */
  private boolean ignoresTypeOf(BlockList blocks) {
    return op == null && rerun == null && blocks.size() > 0;
  }
}
