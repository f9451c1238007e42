package dev.cohort.mpi.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.MethodSource;

/** The reader must find in a socket what a plain walk finds in the same bytes. */
class FrameReaderFuzzTest {
  private static SocketChannel sender;
  private static SocketChannel receiver;

  @BeforeAll
  static void connect() throws IOException {
    try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(null)) {
      var address = (UnixDomainSocketAddress) server.getLocalAddress();
      sender = SocketChannel.open(address);
      receiver = server.accept();
      receiver.configureBlocking(false);
      Files.delete(address.getPath());
    }
  }

  @AfterAll
  static void hangUp() throws IOException {
    sender.close();
    receiver.close();
  }

  static Stream<byte[]> corpus() {
    return Stream.of(
        frames(1, 5, Link.STREAM, 200, 3, 0, Link.STREAM, 3, Frame.GOODBYE, 0, 1, 8),
        frames(1, 4000, 2, 300, Link.STREAM, 0, 1, 9000),
        Arrays.copyOf(frames(1, Frame.LONGEST_PAYLOAD + 8), 100));
  }

  private static byte[] frames(int... kindsAndSizes) {
    var all = new ByteArrayOutputStream();
    for (int i = 0; i < kindsAndSizes.length; i += 2) {
      ByteBuffer frame = ByteBuffer.allocate(Frame.length(kindsAndSizes[i + 1]));
      Arrays.fill(frame.array(), (byte) (i + 1));
      frame.order(LITTLE_ENDIAN).putInt(Frame.mark(kindsAndSizes[i], kindsAndSizes[i + 1]));
      all.writeBytes(frame.array());
    }
    return all.toByteArray();
  }

  @MethodSource("corpus")
  @FuzzTest
  void framesArriveAsTheyLieHoweverTheBytesAreCut(byte[] input) throws IOException {
    var heard = new ByteArrayOutputStream();
    FrameHandler handler =
        (kind, a, b, c, payload, at, bytes) ->
            note(heard, kind, a, b, c, payload.asSlice(at, bytes).toArray(JAVA_BYTE));
    try {
      feed(input, handler);
    } catch (ProtocolException refused) {
      assertThat(refused).hasMessageContaining("it sent a frame of");
    }
    while (receiver.read(ByteBuffer.allocate(4096)) > 0) {}
    assertThat(heard.toByteArray()).isEqualTo(walk(input));
  }

  private static void feed(byte[] input, FrameHandler handler) throws IOException {
    var reader = new FrameReader();
    var wire = new Wire(receiver);
    for (int at = 0, piece; at < input.length; at += piece) {
      piece = Math.min(1 + 7 * Byte.toUnsignedInt(input[at]), input.length - at);
      sender.write(ByteBuffer.wrap(input, at, piece));
      while (reader.fill(wire, handler) || reader.hasFrame()) {
        if (reader.hasFrame() && !reader.deliver(handler)) {
          return;
        }
      }
    }
  }

  private static byte[] walk(byte[] input) {
    var found = new ByteArrayOutputStream();
    ByteBuffer in = ByteBuffer.wrap(input).order(LITTLE_ENDIAN);
    for (int at = 0; at + Frame.PAYLOAD <= input.length; ) {
      int kind = Frame.kind(in.getInt(at));
      int bytes = Frame.bytes(in.getInt(at));
      int start = at + Frame.PAYLOAD;
      boolean streamed = kind == Link.STREAM && bytes % Long.BYTES == 0;
      if (at + Frame.length(bytes) > input.length && streamed) {
        bytes = (input.length - start) & -Link.GRAIN;
        found.write(input, start, bytes);
        break;
      }
      if (at + Frame.length(bytes) > input.length || kind == Frame.GOODBYE) {
        break;
      }
      byte[] payload = Arrays.copyOfRange(input, start, start + bytes);
      note(
          found,
          kind,
          in.getInt(at + Frame.A),
          in.getLong(at + Frame.B),
          in.getLong(at + Frame.C),
          payload);
      at += Frame.length(bytes);
    }
    return found.toByteArray();
  }

  /** The stream's pieces have no numbers, and may be cut anywhere. */
  private static void note(
      ByteArrayOutputStream log, int kind, int a, long b, long c, byte[] payload) {
    if (kind != Link.STREAM) {
      log.writeBytes(ByteBuffer.allocate(24).putInt(kind).putInt(a).putLong(b).putLong(c).array());
    }
    log.writeBytes(payload);
  }
}
