package dev.cohort.omp.runtime;

import dev.cohort.omp.Schedule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's share of a loop, whose iterations are numbered from 0. It comes in runs. */
public final class Loop {
  private final Member member;
  private final long count;
  private Schedule.Kind kind = Schedule.Kind.STATIC;
  private long chunk;
  private long row;
  private boolean ordered;
  private @Nullable Share share;

  private boolean begun;
  private long chunksSeen;
  private long chunkStart;
  private long chunkEnd;
  private long from;
  private long to;
  private boolean hasTurn;

  Loop(Member member, long count) {
    this.member = member;
    this.count = count;
  }

  /** Sets the schedule, with its default chunk size. */
  public Loop schedule(Schedule.Kind how) {
    kind = how;
    return this;
  }

  /** Sets the schedule. */
  public Loop schedule(Schedule.Kind how, long size) {
    if (size < 1) {
      throw new IllegalArgumentException("a chunk size must be positive, not " + size);
    }
    chunk = size;
    return schedule(how);
  }

  /** Takes the schedule from the thread's settings. */
  public Loop scheduleAtRuntime() {
    Schedule schedule = member.settings().schedule();
    chunk = schedule.chunk();
    return schedule(schedule.kind());
  }

  /** Deals chunks to the threads in turn, instead of on demand. */
  public Loop inTurns() {
    boolean onDemand = kind == Schedule.Kind.DYNAMIC || kind == Schedule.Kind.GUIDED;
    return onDemand ? schedule(Schedule.Kind.STATIC, Math.max(1, chunk)) : this;
  }

  /** Ends runs where the innermost of several collapsed loops does. */
  public Loop rows(long length) {
    row = length;
    return this;
  }

  /** Allows {@code ordered} blocks. */
  public Loop ordered() {
    ordered = true;
    return this;
  }

  /** Moves to the next run, if this thread has one. */
  public boolean next() {
    if (to == chunkEnd && !nextChunk()) {
      return false;
    }
    from = to;
    to = row == 0 ? chunkEnd : Math.min(chunkEnd, from - from % row + row);
    return true;
  }

  /** Returns the run's first iteration. */
  public long from() {
    return from;
  }

  /** Returns the number of the run's iterations. */
  public long length() {
    return to - from;
  }

  /** Tells whether this thread ran the last iteration. If there is none, the first thread did. */
  public boolean ranLast() {
    return count == 0 ? member.number() == 0 : to == count;
  }

  void awaitTurn() {
    if (!hasTurn) {
      Objects.requireNonNull(share).awaitTurn(member, chunkStart);
      hasTurn = true;
    }
  }

  private boolean nextChunk() {
    if (!begun) {
      begin();
    } else if (ordered) {
      awaitTurn();
      hasTurn = false;
      Objects.requireNonNull(share).passTurn(member, chunkEnd);
    }
    member.team.requireAlive();
    boolean found =
        switch (kind) {
          case STATIC, AUTO -> chunk == 0 ? takeBlock() : takeChunk(chunkInTurn());
          case DYNAMIC -> takeChunk(Objects.requireNonNull(share).nextChunk());
          case GUIDED -> takeShrinking(Objects.requireNonNull(share).nextChunk());
        };
    if (!found) {
      member.apart--;
      if (ordered) {
        member.ordered = null;
      }
    }
    return found;
  }

  private void begin() {
    begun = true;
    member.apart++;
    boolean dealt = kind == Schedule.Kind.DYNAMIC || kind == Schedule.Kind.GUIDED;
    if (dealt || ordered) {
      share = member.nextShare();
    }
    if (dealt) {
      chunk = Math.max(1, chunk);
    }
    if (ordered) {
      member.ordered = this;
    }
  }

  private boolean takeBlock() {
    if (chunksSeen++ > 0) {
      return false;
    }
    int threads = member.teamSize();
    // Many processors divide longs much more slowly.
    long least = count == (int) count ? (int) count / threads : count / threads;
    long longer = count - least * threads;
    int number = member.number();
    return take(number * least + Math.min(number, longer), number < longer ? least + 1 : least);
  }

  private long chunkInTurn() {
    return member.number() + chunksSeen++ * member.teamSize();
  }

  private boolean takeChunk(long number) {
    long start = number * chunk;
    return Math.multiplyHigh(number, chunk) == 0 && start >= 0 && take(start, chunk);
  }

  /** Every thread works out the same sizes, so only the chunks' numbers are dealt. */
  private boolean takeShrinking(long number) {
    long start = chunkEnd;
    for (; chunksSeen < number && start < count; chunksSeen++) {
      start += shrunk(start);
    }
    chunksSeen++;
    return take(start, shrunk(start));
  }

  private long shrunk(long start) {
    long left = count - start;
    return Math.min(left, Math.max(chunk, Math.ceilDiv(left, 2L * member.teamSize())));
  }

  private boolean take(long start, long length) {
    if (start >= count || length == 0) {
      return false;
    }
    chunkStart = start;
    chunkEnd = start + Math.min(length, count - start);
    to = start;
    return true;
  }
}
