package dev.cohort.mpi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.engine.Service;
import dev.cohort.mpi.engine.Victim;
import dev.cohort.mpi.window.Access.Kind;
import dev.cohort.mpi.window.Exposure;
import dev.cohort.mpi.window.Regions;
import dev.cohort.mpi.window.Server;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays a request, and a long operand, to the server of a window. */
class WindowFuzzTest {
  private static final byte[] OPERAND = new byte[4096];

  static Stream<byte[]> corpus() {
    Datatype<?> spread = Datatype.INT.vector(4, 1, 3).inBytes();
    return Stream.concat(
        Arrays.stream(Kind.values()).map(kind -> request(kind, 1, 8, Datatype.LONG)),
        Stream.of(
            request(Kind.COMBINE, 2, 32, spread),
            request(Kind.PUT, 1, 64, Datatype.LONG),
            request(Kind.REPLACE, 512, OPERAND.length, Datatype.LONG),
            request(Kind.READ, 1L << 30, 1L << 33, Datatype.LONG),
            new byte[] {99}));
  }

  private static byte[] request(Kind kind, long count, long bytes, Datatype<?> type) {
    byte[] encoded = WindowOperators.encode(type);
    ByteBuffer out = ByteBuffer.allocate(200).order(LITTLE_ENDIAN);
    out.put((byte) kind.ordinal()).put((byte) (kind == Kind.PUT ? 0 : 1)).putInt(0);
    out.putLong(16).putLong(count).putLong(bytes).putLong(0).putInt(encoded.length).put(encoded);
    return Arrays.copyOf(
        out.array(), out.position() + (kind.writes() && bytes <= 64 ? (int) bytes : 0));
  }

  @MethodSource("corpus")
  @FuzzTest
  void aRequestIsServedOrRefusedAndStaysInTheWindow(byte[] input) throws IOException {
    try (var victim = new Victim()) {
      var regions = new Regions(false);
      regions.add(victim.memory, Victim.START, Victim.LENGTH);
      var ranks = new Members(new int[] {0, Victim.PEER});
      var context = new Context(ranks, null, 0, new int[] {Victim.CONTEXT, Victim.CONTEXT});
      var server = new Server(context, new Exposure(regions), new WindowOperators(getClass()));
      victim.engine.serve(Victim.CONTEXT, server);
      victim.message(Service.TAG, input);
      victim.message(0, OPERAND);
      victim.engine.poll();
    } catch (MpiException refused) {
      assertThat(refused).hasMessageContaining("broke the protocol");
    }
  }
}
