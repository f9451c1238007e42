package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.cohort.mpi.MpiException;
import java.io.EOFException;
import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class PmiFuzzTest {
  private static final String OPENING = "cmd=response_to_init rc=0\ncmd=my_kvsname kvsname=k\n";

  static Stream<byte[]> corpus() {
    return Stream.of(
            OPENING + "cmd=appnum appnum=-1\ncmd=get_result rc=0 value=_aG,\ncmd=x value=k\ncmd=y",
            "cmd=abort exitcode=7 message=_aGk",
            "cmd=response_to_init rc=-1 msg=no",
            "cmd=response_to_init rc=",
            "cmd=abort exitcode=1 message=",
            "cmd=abort exitcode=1 message=_!",
            OPENING + "cmd=appnum appnum=0\ncmd=get_result value=")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("corpus")
  @FuzzTest
  void linesAreUnderstoodOrRefusedAndAnyTextSurvivesOne(byte[] input) {
    String text = new String(input, UTF_8);
    var request = new PmiMessage(text);
    unlessRefused(request::command);
    unlessRefused(() -> request.number("exitcode"));
    unlessRefused(() -> request.text("message"));
    unlessRefused(
        () -> {
          var client = new PmiClient(new Replies(text.lines().iterator()));
          assertThat(client.program()).isNotNegative();
          client.get("key");
          client.barrier();
        });

    PmiMessage carrier = PmiMessage.of("abort").withText("message", text).with("exitcode", 1);
    assertThat(carrier.line()).matches("[ -~]*");
    assertThat(carrier.text("message")).isEqualTo(text);
    assertThat(carrier.number("exitcode")).isOne();
  }

  private static void unlessRefused(Runnable reading) {
    try {
      reading.run();
    } catch (MpiException refused) {
      assertThat(refused).hasMessageMatching("(?s).*(PMI|launcher).*");
    }
  }

  private record Replies(Iterator<String> lines) implements PmiChannel {
    @Override
    public void send(PmiMessage message) {}

    @Override
    public PmiMessage receive() throws EOFException {
      if (!lines.hasNext()) {
        throw new EOFException();
      }
      return new PmiMessage(lines.next());
    }

    @Override
    public void close() {}
  }
}
