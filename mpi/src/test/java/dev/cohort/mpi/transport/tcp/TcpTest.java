package dev.cohort.mpi.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Source;
import dev.cohort.mpi.transport.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The transport by itself, on loopback, with one thread for all ends. */
class TcpTest {
  private static final byte[] NOISE = new byte[20 << 20];

  static {
    new Random(1).nextBytes(NOISE);
  }

  private record Seen(Address sender, int kind, int a, long b, long c, int hash) {}

  private final Secret secret = Secret.draw();
  private final Map<Address, Card> cards = new ConcurrentHashMap<>();
  private final List<End> ends = new ArrayList<>();
  private final Span noise = new Span();
  @TempDir private Path folder;

  private final class End implements Transport.Acceptor {
    final Address address;
    final Mapping memory;
    final Tcp tcp;
    final List<Seen> seen = new ArrayList<>();
    final List<String> losses = new ArrayList<>();
    byte[] stream = {};
    int streamed;
    boolean pulls;

    End(String job, int rank) throws IOException {
      address = new Address(job, rank);
      memory = new Mapping(folder.resolve(job + rank), Doorbell.BYTES);
      var doorbell = new Doorbell(memory, memory.origin());
      Settings settings = Settings.parse(null, null, false);
      tcp =
          new Tcp(
              address,
              2,
              settings,
              secret,
              doorbell,
              cards::get,
              cause -> losses.add("job: " + cause.getMessage()));
      cards.put(address, tcp.listen(true));
      ends.add(this);
      noise.wrap(NOISE, 0, NOISE.length);
    }

    @Override
    public FrameHandler accept(Address sender, Source source) {
      return new FrameHandler() {
        @Override
        public void onFrame(int kind, int a, long b, long c, MemorySegment in, long at, int bytes) {
          byte[] payload = in.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE);
          if (kind == Link.STREAM) {
            assertThat(pulls || streamed % Link.GRAIN == 0).isTrue();
            System.arraycopy(payload, 0, stream, streamed, bytes);
            streamed += bytes;
          } else {
            assertThat(at % Long.BYTES).isZero();
            seen.add(new Seen(sender, kind, a, b, c, Arrays.hashCode(payload)));
          }
        }

        @Override
        public boolean canPull() {
          return pulls && streamed < stream.length;
        }

        @Override
        public int pull(RawSocket socket, int most) {
          int bytes = socket.receive(stream, streamed, most);
          streamed += Math.max(bytes, 0);
          return bytes;
        }
      };
    }

    @Override
    public void onLost(Address rank, MpiException cause) {
      losses.add(rank.job() + " after " + seen.size() + ": " + cause.getMessage());
    }

    /** Sends a frame, once the link takes it, and returns what the receiver should see. */
    Seen send(Link link, int from, int bytes) {
      pollUntil(() -> link.send(7, from, -from, bytes, noise, from, bytes) == bytes);
      int hash = Arrays.hashCode(Arrays.copyOfRange(NOISE, from, from + bytes));
      return new Seen(address, 7, from, -from, bytes, hash);
    }

    void die() throws IOException {
      ends.remove(this);
      tcp.abandon();
      tcp.close();
      memory.close();
    }
  }

  @AfterEach
  void closeAll() throws IOException {
    for (End end : List.copyOf(ends)) {
      end.die();
    }
  }

  private void pollUntil(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      ends.forEach(end -> end.tcp.poll(end));
      Thread.yield();
    }
  }

  /** Six ranks have more sockets than are polled one by one. */
  @ParameterizedTest
  @ValueSource(ints = {2, 6})
  void framesArriveWholeAndInOrderWhenAllDialAtOnce(int ranks) throws IOException {
    record Way(End from, End to, Link link, List<Seen> sent) {}
    for (int rank = 0; rank < ranks; rank++) {
      new End("job", rank);
    }
    List<Way> ways = new ArrayList<>();
    for (End from : ends) {
      for (End to : ends) {
        if (from != to) {
          ways.add(new Way(from, to, from.tcp.connect(to.address), new ArrayList<>()));
        }
      }
    }
    var random = new Random(ranks);
    int frames = 2000;
    for (int frame = 0; frame < frames; frame++) {
      Way way = ways.get(random.nextInt(ways.size()));
      int bytes = random.nextInt(1 + (way.link.wholeBytes() >> random.nextInt(18)));
      way.sent.add(way.from.send(way.link, random.nextInt(1000), bytes));
      way.link.flushSoon();
    }
    ways.forEach(way -> way.link.flush());
    pollUntil(() -> ends.stream().mapToInt(end -> end.seen.size()).sum() == frames);
    for (Way way : ways) {
      assertThat(way.to.seen.stream().filter(seen -> seen.sender.equals(way.from.address)))
          .containsExactlyElementsOf(way.sent);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStreamArrivesWithOtherFramesInBetween(boolean pulls) throws IOException {
    var from = new End("job", 0);
    var to = new End("job", 1);
    Link link = from.tcp.connect(to.address);
    for (int length : new int[] {40_000, 131_073, 1_000_008, NOISE.length - 3}) {
      to.pulls = pulls;
      to.stream = new byte[length];
      to.streamed = 0;
      to.seen.clear();
      List<Seen> others = new ArrayList<>();
      for (int sent = 0; sent < length; ) {
        int taken = link.send(Link.STREAM, 0, 0, 0, noise, sent, length - sent);
        if (taken == Link.FULL) {
          ends.forEach(end -> end.tcp.poll(end));
        } else {
          sent += taken;
          others.add(from.send(link, sent, 0));
        }
        link.flush();
      }
      pollUntil(() -> to.streamed == length && to.seen.size() == others.size());
      assertThat(Arrays.mismatch(to.stream, NOISE)).isEqualTo(length);
      assertThat(to.seen).isEqualTo(others);
    }
  }

  @Test
  void aFrameRingsTheDoorbellOfARankThatDoesNotPoll() throws IOException {
    var from = new End("job", 0);
    var to = new End("job", 1);
    Link link = from.tcp.connect(to.address);
    for (int round = 1; round <= 3; round++) {
      to.tcp.doorbell().mute();
      ends.remove(to);
      from.send(link, 0, 8);
      link.nudge();
      pollUntil(to.tcp.doorbell()::hasRung);
      ends.add(to);
      int frames = round;
      pollUntil(() -> to.seen.size() == frames);
    }
    assertThat(to.seen).hasSize(3);
  }

  @Test
  void anInterruptClosesNoSocket() throws IOException {
    var from = new End("job", 0);
    var to = new End("job", 1);
    Thread.currentThread().interrupt();
    Link link = from.tcp.connect(to.address);
    Seen sent = from.send(link, 5, 100_000);
    link.flush();
    pollUntil(() -> !to.seen.isEmpty());
    assertThat(Thread.interrupted()).isTrue();
    assertThat(to.seen).containsExactly(sent);
  }

  @Test
  void closingWaitsUntilThePeerHasReadAllAndIsNoLoss() throws Exception {
    var from = new End("job", 0);
    var to = new End("job", 1);
    Link link = from.tcp.connect(to.address);
    from.send(link, 0, 0);
    int frames = 1;
    while (link.send(7, 0, 0, 0, noise, 0, 10_000) != Link.FULL) {
      frames++;
    }
    ends.remove(from);
    Thread closing = Thread.ofPlatform().start(from.tcp::close);
    pollUntil(() -> !closing.isAlive());
    from.memory.close();
    assertThat(to.seen).hasSize(frames);
    assertThat(to.losses).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"job", "other"})
  void aPeerThatDiesIsReportedAfterItsLastFrame(String job) throws IOException {
    var survivor = new End("job", 0);
    var victim = new End(job, 1);
    Link link = victim.tcp.connect(survivor.address);
    victim.send(link, 0, 8);
    link.flush();
    victim.die();
    pollUntil(() -> !survivor.losses.isEmpty());
    assertThat(survivor.seen).hasSize(1);
    assertThat(survivor.losses.getFirst())
        .startsWith(job.equals("job") ? "job: " : "other after 1: ")
        .contains("rank 0 has lost rank 1 on " + HostName.get());
  }

  @Test
  void aPeerThatIsGoneIsAnErrorThatListsTheAddresses() throws IOException {
    var caller = new End("job", 0);
    var gone = new End("job", 1);
    // The caller's own port stands for one that another rank has taken over.
    cards.put(gone.address, cards.get(caller.address));
    Link link = caller.tcp.connect(gone.address);
    pollUntil(() -> !caller.losses.isEmpty());
    assertThat(caller.losses.getFirst())
        .contains("rank 0 cannot reach rank 1", "tried ", ":" + cards.get(caller.address).port);
    assertThat(link.send(7, 0, 0, 0, noise, 0, 8)).isEqualTo(Link.FULL);
  }
}
