package dev.cohort.mpi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BackwardsTest {
  @Property(tries = 200, seed = "1")
  void piecesOfAnySizeCoverThePayloadOnce(
      @ForAll @IntRange(min = 1, max = 1_000_000) int length, @ForAll long seed) {
    var random = new Random(seed);
    var covered = new BitSet();
    for (int gone = 0; gone < length; ) {
      int offset = (int) Backwards.offset(length, gone);
      int piece = (int) Math.min(Backwards.run(length, gone), 64L * random.nextInt(1, 2400));
      assertThat(offset % 64).isZero();
      assertThat(covered.get(offset, offset + piece).isEmpty()).isTrue();
      covered.set(offset, offset + piece);
      gone += piece;
    }
    assertThat(covered.nextClearBit(0)).isEqualTo(length).isEqualTo(covered.length());
    assertThat(Backwards.offset(length, 0) + Backwards.run(length, 0)).isEqualTo(length);
  }
}
