package dev.cohort.mpi.engine;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays frames to an engine that has sends and receives pending. */
class InboxFuzzTest {
  /** The kind, the payload's size, a, the tag and c. */
  private static final int HEADER = 2 + Integer.BYTES + 1 + Long.BYTES;

  private static final int PART = Victim.LENGTH / 4;

  static Stream<byte[]> corpus() {
    return Stream.of(
        join(frame(Frames.EAGER, 0, 0, 24, 1, 2), frame(Frames.MORE, 0, 0, 0, 3)),
        join(frame(Frames.OFFER, 0, 1, 16, 5), frame(Frames.DATA, 0, 0, 0, 1, 2)),
        join(frame(Frames.OFFER, 0, 2, 999, 5, 77, 0), frame(Frames.RETRACT, 5, 0, 0)),
        join(frame(Frames.ACCEPT, 15, 0, PART), frame(Frames.CREDIT, 0, 0, 1000)),
        join(frame(Frames.SHARE, 15, 1, 0), frame(Frames.COPIED, 15, 0, 8)),
        join(frame(Frames.EAGER, 0, 2, 8, 1), frame(Frames.RETRACTED, 15, 0, 0)),
        frame(Frames.MORE, 0, 0, 0, 1),
        frame(Frames.EAGER, 0, 2, 1 << 30),
        frame(Frames.EAGER, 0, 0, Long.MIN_VALUE + 24, 1, 2),
        frame(Frames.OFFER, 0, 2, 8, Integer.MAX_VALUE / 2),
        frame(Frames.ACCEPT, 15, 0, 4 * Victim.LENGTH));
  }

  private static byte[] frame(int kind, int a, int tag, long c, long... words) {
    ByteBuffer out = ByteBuffer.allocate(HEADER + words.length * Long.BYTES).order(LITTLE_ENDIAN);
    out.put((byte) kind).put((byte) (words.length * Long.BYTES)).putInt(a).put((byte) tag);
    out.putLong(c).asLongBuffer().put(words);
    return out.array();
  }

  private static byte[] join(byte[]... frames) {
    var all = new ByteArrayOutputStream();
    Stream.of(frames).forEach(all::writeBytes);
    return all.toByteArray();
  }

  @MethodSource("corpus")
  @FuzzTest
  void framesThatBreakTheProtocolStopTheEngineWithAClearError(byte[] input) throws IOException {
    try (var victim = new Victim()) {
      Span sent = victim.span(0, PART);
      var send = new Send(sent).from(sent, 0, PART);
      victim.engine.start(send.to(Victim.PEER, Envelope.of(Victim.CONTEXT, 0), 0, true));
      receive(victim, 0);
      receive(victim, 1);
      play(ByteBuffer.wrap(input).order(LITTLE_ENDIAN), victim);
      receive(victim, 2);
      victim.engine.poll();
    } catch (MpiException refused) {
      assertThat(refused).hasMessageContaining("broke the protocol");
    }
  }

  private static void receive(Victim victim, int tag) {
    Span into = victim.span((tag + 1) * PART, PART);
    var receive = new Receive(into).into(into, 0, PART, null);
    victim.engine.start(receive.from(Victim.PEER, Envelope.of(Victim.CONTEXT, tag), 0));
  }

  private static void play(ByteBuffer in, Victim victim) {
    while (in.remaining() >= HEADER) {
      int kind = in.get();
      int bytes = Byte.toUnsignedInt(in.get());
      int a = in.getInt();
      long envelope = Envelope.of(Victim.CONTEXT, in.get());
      long c = in.getLong();
      byte[] payload = new byte[Math.min(bytes, in.remaining())];
      in.get(payload);
      victim.frame(kind, a, envelope, c, payload);
    }
  }
}
