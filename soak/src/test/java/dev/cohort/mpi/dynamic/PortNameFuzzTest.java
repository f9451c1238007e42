package dev.cohort.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.tcp.Card;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A port's name holds a card. Nothing here dials one. */
class PortNameFuzzTest {
  private static final String SECRET = "00112233445566778899aabbccddeeff";

  static Stream<byte[]> corpus() {
    return Stream.of(
            "cohort:node%201,4000," + SECRET + ",127.0.0.1@1000,0:0:0:0:0:0:0:1@0\n",
            "cohort:a,1," + SECRET + ",fe80::1%1@25000",
            "cohort:a,70000," + SECRET + ",@")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("corpus")
  @FuzzTest
  void aNameIsRefusedWithoutItsSecretOrGivesACard(byte[] input) {
    Card card;
    try {
      card = Doorway.cardOf(new String(input, UTF_8));
    } catch (MpiException refused) {
      assertThat(refused.errorClass()).isSameAs(ErrorClass.PORT);
      assertThat(refused).hasNoCause().hasMessageNotContaining(SECRET);
      return;
    }
    assertThat(card.text()).matches("[!-~]+");
    assertThat(Card.parse(card.text()).text()).isEqualTo(card.text());
  }
}
