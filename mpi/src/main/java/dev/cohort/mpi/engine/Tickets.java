package dev.cohort.mpi.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers the sends that wait for a match, so that the receiver's answer can name one. */
final class Tickets {
  private static final int FIRST = 16;

  private @Nullable Send[] sends = new Send[0];
  private int[] free = new int[0];
  private int freeCount;

  int issue(Send send) {
    if (freeCount == 0) {
      int old = sends.length;
      sends = Arrays.copyOf(sends, Math.max(FIRST, 2 * old));
      free = new int[sends.length];
      for (int ticket = old; ticket < sends.length; ticket++) {
        free[freeCount++] = ticket;
      }
    }
    int ticket = free[--freeCount];
    sends[ticket] = send;
    return ticket;
  }

  /** Returns whether a sender that has made so many offers can have issued a ticket. */
  static boolean isPossible(int ticket, long earlierOffers) {
    return ticket >= 0 && ticket < Math.max(FIRST, 2 * earlierOffers);
  }

  Send holder(int ticket) {
    Protocol.require(
        ticket >= 0 && ticket < sends.length && sends[ticket] != null, "an answer to no offer");
    return Objects.requireNonNull(sends[ticket]);
  }

  List<Send> holders() {
    List<Send> holders = new ArrayList<>();
    for (Send send : sends) {
      if (send != null) {
        holders.add(send);
      }
    }
    return holders;
  }

  Send redeem(int ticket) {
    Send send = holder(ticket);
    sends[ticket] = null;
    free[freeCount++] = ticket;
    return send;
  }
}
