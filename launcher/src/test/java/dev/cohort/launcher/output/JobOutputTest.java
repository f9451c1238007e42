package dev.cohort.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobOutputTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final JobOutput output = new JobOutput(out, err, false, _ -> {});

  @Test
  void aJvmNoticeIsDroppedThoughItComesInPiecesButNotOnceTheProgramHasSpoken() throws Exception {
    String notice = "WARNING: Using incubator modules: ";
    output.attach(
        0, true, pieces(), pieces("WARN", notice.substring(4), "x\nown\n", notice + "y\n"));
    output.drain();
    assertThat(err.toString(UTF_8)).isEqualTo("own\n" + notice + "y\n");
  }

  @Test
  void oneRanksBytesPassUnchangedHoweverLongItsLines() throws Exception {
    byte[] bytes = new byte[3_000_000];
    Random random = new Random(1);
    for (int i = 0; i < 100_000; i++) {
      bytes[i] = (byte) random.nextInt();
    }
    output.attach(1, false, new ByteArrayInputStream(bytes), pieces());
    output.drain();
    assertThat(out.toByteArray()).isEqualTo(bytes);
  }

  /** A stream that has nothing available between its pieces, as if the writer paused. */
  private static InputStream pieces(String... texts) {
    return new SequenceInputStream(
        Collections.enumeration(
            Stream.of(texts).map(text -> new ByteArrayInputStream(text.getBytes(UTF_8))).toList()));
  }
}
