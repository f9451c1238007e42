package dev.cohort.mpi.transport.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class HandshakeFuzzTest {
  private static final int MOST_BYTES_READ = 56;
  private static final Secret SECRET = Secret.draw();

  static Stream<byte[]> corpus() {
    return Stream.of(
        ByteBuffer.allocate(80).put("Cohort".getBytes(UTF_8)).putShort(Handshake.VERSION).array(),
        "Cohort of another version altogether".getBytes(UTF_8),
        "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
  }

  @MethodSource("corpus")
  @FuzzTest
  void nobodyGetsInWithoutTheSecret(byte[] input) {
    for (boolean dialing : new boolean[] {false, true}) {
      var stranger = new Stranger(ByteBuffer.wrap(input), 1 + input.length % MOST_BYTES_READ);
      assertThatIOException().isThrownBy(() -> shakeHands(stranger, dialing));
      assertThat(stranger.says.position()).isLessThanOrEqualTo(MOST_BYTES_READ);
    }
  }

  private static void shakeHands(Stranger stranger, boolean dialing) throws IOException {
    var handshake = new Handshake(stranger, SECRET, "rank", dialing);
    while (!handshake.advance()) {}
  }

  /** Says its bytes a piece at a time, and hangs up. */
  private record Stranger(ByteBuffer says, int piece) implements ByteChannel {
    @Override
    public int read(ByteBuffer into) {
      if (!says.hasRemaining()) {
        return -1;
      }
      byte[] bytes = new byte[Math.min(piece, Math.min(into.remaining(), says.remaining()))];
      says.get(bytes);
      into.put(bytes);
      return bytes.length;
    }

    @Override
    public int write(ByteBuffer from) {
      int count = from.remaining();
      from.position(from.limit());
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
