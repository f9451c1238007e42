package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.os.Mapping;
import java.util.function.IntSupplier;

/**
 * Tells a rank of a crowd how many on its processor have yet to come to a call that all ranks make.
 * The last should keep the processor: the others there are waiting for the same news.
 *
 * <p>Each processor has a word that counts the arrivals at the present call, and remembers how many
 * the call before had. It is only a hint, so a race or a rank that has moved costs just a short
 * spin.
 */
public final class Seats {
  /** The last rank's polls: about as long as a few ranks take for their turns elsewhere. */
  public static final int SPINS = 128;

  /** Asking for the processor is a system call, and the first one must be linked. */
  private static final int CALLS_UNTIL_FIRST_LOOK = 256;

  private static final int CALLS_PER_LOOK = 32;
  private static final long NONE = -1;

  private final Mapping memory;
  private final Layout layout;
  private final IntSupplier processor;
  private int callsUntilLook = CALLS_UNTIL_FIRST_LOOK;
  private long seat = NONE;

  Seats(Mapping memory, Layout layout, IntSupplier processor) {
    this.memory = memory;
    this.layout = layout;
    this.processor = processor;
  }

  /** Returns how many ranks share these. */
  public int ranks() {
    return layout.ranks;
  }

  /**
   * Counts this rank in. Returns how many are still to come, or a negative number if that is
   * unknown. Ranks must agree on the call's number.
   */
  public int arrive(int call) {
    if (--callsUntilLook <= 0) {
      look();
    }
    if (seat == NONE) {
      return -1;
    }
    long word = memory.get(seat);
    boolean isFirst = (int) (word >> 32) != call;
    char come = (char) (isFirst ? 1 : word + 1);
    char expected = (char) (isFirst ? word : word >> 16);
    memory.set(seat, (long) call << 32 | (long) expected << 16 | come);
    return expected - come;
  }

  private void look() {
    callsUntilLook = CALLS_PER_LOOK;
    int number = processor.getAsInt();
    seat = number < 0 ? NONE : memory.origin() + layout.seat(number % layout.ranks);
  }
}
