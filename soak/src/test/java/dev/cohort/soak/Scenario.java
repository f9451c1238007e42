package dev.cohort.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.soak.program.Dice;
import dev.cohort.soak.program.RandomProgram;
import java.util.Map;

/**
 * All that a seed decides about a run, besides its program.
 *
 * @param hosts a letter for each rank, the same for those that share memory
 * @param victim the rank that the fault strikes
 * @param step the victim's step in which it does, or {@link #START_UP}
 * @param delayMillis how long after the beginning of that
 * @param severity from 0 to 99: how long a stop lasts, how little memory is left, and so on
 */
record Scenario(
    long seed,
    Ranks ranks,
    String hosts,
    Fault fault,
    int victim,
    int step,
    int delayMillis,
    int severity) {
  static final int START_UP = -1;

  enum Ranks {
    THREADS,
    PROCESSES
  }

  enum Ending {
    RIGHT_ANSWER,
    CLEAR_ERROR
  }

  static Scenario of(long seed) {
    Dice dice = new Dice(~seed);
    Ranks ranks = dice.below(100) < 78 ? Ranks.THREADS : Ranks.PROCESSES;
    Fault fault;
    int size;
    if (ranks == Ranks.THREADS) {
      fault = dice.pick(Fault.NONE, Fault.NONE, Fault.INTERRUPT);
      size = 1 + dice.below(dice.pick(4, 8, 16));
    } else {
      Fault[] faults = Fault.values();
      fault = dice.oneIn(30) ? Fault.CUT_LINK : faults[dice.below(Fault.CUT_LINK.ordinal())];
      size = dice.oneIn(25) ? dice.pick(8, 16) : dice.pick(1, 2, 2, 2, 3, 3, 4);
    }
    String hosts = fault == Fault.CUT_LINK ? dice.pick("ab", "aab", "aabb") : hosts(dice, size);
    int step = dice.oneIn(3) ? START_UP : dice.below(RandomProgram.STEPS);
    int delay = step == START_UP && ranks == Ranks.PROCESSES ? dice.below(800) : dice.size(30);
    return new Scenario(
        seed, ranks, hosts, fault, dice.below(hosts.length()), step, delay, dice.below(100));
  }

  private static String hosts(Dice dice, int size) {
    int transport = dice.below(3);
    StringBuilder hosts = new StringBuilder();
    for (int rank = 0; rank < size; rank++) {
      hosts.append((char) ('a' + (transport == 0 ? 0 : transport == 1 ? rank : dice.below(3))));
    }
    return hosts.toString();
  }

  int size() {
    return hosts.length();
  }

  /** Returns the system properties that give the ranks their transports on one real host. */
  Map<String, String> properties() {
    long count = hosts.chars().distinct().count();
    if (count == 1) {
      return Map.of();
    }
    return count == size()
        ? Map.of("cohort.transport", "tcp")
        : Map.of("cohort.pretendHosts", hosts);
  }

  /** Runs the scenario, and throws unless it ends well, in time, and leaves nothing behind. */
  Ending run() throws Exception {
    return ranks == Ranks.THREADS ? new ThreadRun(this).run() : new ProcessRun(this).run();
  }

  /** Judges a job by whether it succeeded, and by all that it said on standard error. */
  Ending judge(boolean succeeded, String errors) {
    if (succeeded) {
      assertThat(errors).as("what a successful job reports").isEmpty();
      return Ending.RIGHT_ANSWER;
    }
    assertThat(fault.error).as("an excuse for: %s", errors).isNotNull();
    assertThat(errors)
        .doesNotContain(RandomProgram.WRONG, "deadlock")
        .containsPattern(fault.error.replace("VICTIM", "" + victim));
    return Ending.CLEAR_ERROR;
  }
}
