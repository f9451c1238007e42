package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.COUNTS;
import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.pattern;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Launch;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Port;
import dev.cohort.mpi.Processes;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.ValueRequest;
import dev.cohort.mpi.Window;
import dev.cohort.mpi.plan.Collective;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that meet at a port, or on a socket. */
@Timeout(60)
class PortTest {
  @Test
  void messagesOfAnyLengthPassBetweenTwoJobs() throws Exception {
    Jobs.connected(2, (_, other) -> swapAll(other, 0, 3), 3, (_, other) -> swapAll(other, 1, 2));
  }

  private static void swapAll(Comm other, int side, int remoteSize) {
    assertThat(other.remoteSize()).isEqualTo(remoteSize);
    for (int count : COUNTS) {
      List<Request> sends = new ArrayList<>();
      for (int rank = 0; rank < remoteSize; rank++) {
        sends.add(
            other.async().send(Buf.of(pattern(10 * side + other.rank(), count)), rank, count));
      }
      for (int i = 0; i < remoteSize; i++) {
        long[] values = new long[count];
        int source = other.receive(Buf.of(values), Mpi.ANY_SOURCE, count).source();
        assertSame(values, pattern(10 * (1 - side) + source, count));
      }
      Request.awaitAll(sends);
    }
    other.disconnect();
    assertRefused(ErrorClass.COMM, other::barrier, "closed");
  }

  @Test
  void collectivesAndWindowsSpanBothJobs() throws Exception {
    Jobs.connected(
        2, (world, other) -> span(world, other, 0), 2, (world, other) -> span(world, other, 1));
  }

  /** On pretended hosts, ranks of both jobs have leaders. */
  @Test
  void allRanksOfAMergedGroupAgreeOnItsHosts() throws Exception {
    Jobs.Side side =
        (world, other) -> {
          Comm all = other.merge(world.size() == 4);
          for (Collective collective :
              List.of(Collective.SCAN, Collective.ALL_GATHER, Collective.GATHERV)) {
            Trial.all(all, collective, 3);
          }
          all.disconnect();
        };
    Jobs.connected(3, side, 4, side);
  }

  private static void span(Comm world, Comm other, int side) {
    assertThat(other.allReduce(1 + side, Op.SUM)).isEqualTo(2 * (2 - side));
    Comm all = other.merge(side == 1);
    other.close();
    assertThat(all.rank()).isEqualTo(2 * side + world.rank());
    for (Collective collective : List.of(Collective.ALL_REDUCE, Collective.ALL_TO_ALLV)) {
      Trial.all(all, collective, 3, 20_000);
    }
    try (Comm sharing = Objects.requireNonNull(all.splitShared(0))) {
      assertThat(sharing.group().difference(world.group()).size()).isZero();
    }
    Window window = Window.allocate(all, 1, Datatype.LONG);
    try (var _ = window.lockAll()) {
      window.fetchAndOp(1L << all.rank(), Op.SUM, 0, 0);
      all.barrierGroup(0, 1, 2, 3).await();
      assertThat(window.fetchAndOp(0L, Op.SUM, 0, 0)).isEqualTo(15);
    }
    window.free();
    all.disconnect();
  }

  @Test
  void twoJobsWriteOneFile(@TempDir Path folder) throws Exception {
    Path path = folder.resolve("ranks");
    Jobs.connected(
        2,
        (_, other) -> write(other.merge(false), path),
        1,
        (_, other) -> write(other.merge(true), path));
    assertThat(path).hasBinaryContent(new byte[] {0, 1, 2});
  }

  private static void write(Comm all, Path path) {
    MpiFile file = MpiFile.open(all, path, MpiFile.Mode.CREATE, MpiFile.Mode.WRITE_ONLY);
    file.setView(all.rank(), Datatype.BYTE, Datatype.BYTE);
    file.writeAll(Buf.of(new byte[] {(byte) all.rank()}));
    file.close();
  }

  @MpiTest(ranks = 2)
  void anInterceptorSeesEachCallAndTheHandlerEachErrorOnce(Comm world) {
    List<String> seen = new CopyOnWriteArrayList<>();
    world.setErrorHandler(
        (_, error) -> seen.add(error.errorClass() == ErrorClass.PORT ? "error" : "other"));
    world.intercept(
        (call, proceed) -> {
          seen.add(call.name());
          proceed.run();
        });
    assertRefused(ErrorClass.PORT, () -> world.processes().connect("", 0));
    assertRefused(ErrorClass.PORT, world.processes().connectAsync("", 0)::await);
    world.intercept(null);
    assertThat(seen).containsExactly("connect", "error", "connectAsync", "await", "error");
  }

  @MpiTest(ranks = 4)
  void twoPartsOfOneJobConnect(Comm world) {
    Comm half = Objects.requireNonNull(world.split(world.rank() / 2, 0));
    try (Port port = world.rank() == 0 ? world.processes().openLocalPort() : null) {
      String name = world.broadcastObject(port == null ? "" : port.name(), String.class, 0);
      Comm other =
          world.rank() < 2 ? half.processes().accept(port, 0) : half.processes().connect(name, 1);
      assertThat(other.remoteGroup()).isEqualTo(world.group().difference(half.group()));
      assertThat(other.allReduce(world.rank(), Op.SUM)).isEqualTo(world.rank() < 2 ? 5 : 1);
      other.disconnect();
    }
  }

  @Test
  void aRankThatIsMetTwiceIsOneRank() throws Exception {
    var name = new CompletableFuture<String>();
    Jobs.connected(
        1, (world, first) -> compare(first, Jobs.accept(world, name)),
        2, (world, first) -> compare(first, world.processes().connect(name.get(), 0)));
  }

  private static void compare(Comm first, Comm second) {
    assertThat(first.compare(second)).isEqualTo(Comparison.CONGRUENT);
    first.disconnect();
    assertThat(second.allReduce(1, Op.SUM)).isEqualTo(second.remoteSize());
  }

  @Test
  void twoJobsThatOnlyKnowAThirdAreIntroduced() throws Exception {
    var first = new CompletableFuture<String>();
    var second = new CompletableFuture<String>();
    Jobs.await(
        Jobs.start(
            1,
            world -> {
              Comm withFirst = Jobs.accept(world, first).merge(false);
              Comm withSecond = Jobs.accept(world, second).merge(false);
              countAll(withFirst.createIntercomm(0, withSecond, 1, 7).merge(false));
            }),
        Jobs.start(
            2,
            world -> {
              Comm group = world.processes().connect(first.get(), 0).merge(true);
              countAll(group.createIntercomm(0, null, 0, 7).merge(false));
            }),
        Jobs.start(
            2,
            world -> {
              Comm bridge = world.processes().connect(second.get(), 0).merge(true);
              countAll(world.createIntercomm(0, bridge, 0, 7).merge(true));
            }));
  }

  private static void countAll(Comm all) {
    int[] got = new int[5];
    int rank = all.rank();
    all.allToAll(Buf.of(new int[] {rank, rank, rank, rank, rank}), Buf.of(got));
    assertThat(got).containsExactly(0, 1, 2, 3, 4);
  }

  /** One side may still know the other when that has forgotten it. */
  @Test
  void jobsPartAndMeetAgainInAnyOrder() throws Exception {
    var name = new CompletableFuture<String>();
    Jobs.await(
        Jobs.start(
            2,
            world -> {
              Port port = world.processes().openLocalPort();
              name.complete(world.broadcastObject(port.name(), String.class, 0));
              churn(world, 1, () -> world.processes().accept(port, 0));
            }),
        Jobs.start(
            1,
            world -> churn(world, 7, () -> world.processes().connectAsync(name.get(), 0).value())));
  }

  private static void churn(Comm world, int seed, Callable<Comm> meet) throws Exception {
    var random = new Random(seed + world.rank());
    List<Comm> open = new ArrayList<>();
    for (int round = 0; round < 24; round++) {
      open.add(meet.call());
      assertThat(open.getLast().allReduce(round, Op.SUM))
          .isEqualTo(round * open.getLast().remoteSize());
      while (!open.isEmpty() && random.nextInt(4) > 0) {
        open.remove(random.nextInt(open.size())).close();
      }
    }
  }

  @MpiTest(ranks = {1, 3})
  void theRootWithdrawsAWaitForAllRanks(Comm world) {
    Processes processes = world.processes();
    Port port = processes.openLocalPort();
    ValueRequest<Comm> accept = processes.acceptAsync(port, 0);
    assertThat(world.allReduce(accept.test() ? 1 : 0, Op.SUM)).isZero();
    accept.cancel();
    assertThat(accept.await().isCancelled()).isTrue();
    assertRefused(ErrorClass.REQUEST, accept::value, "cancelled");

    ValueRequest<Comm> connect = processes.connectAsync(port.name(), 0);
    connect.cancel();
    assertThat(connect.await().isCancelled()).isTrue();

    if (world.rank() == 0) {
      Thread.currentThread().interrupt();
    }
    assertRefused(ErrorClass.INTERRUPTED, () -> processes.accept(port, 0), "accept");
    assertThat(Thread.interrupted()).isEqualTo(world.rank() == 0);

    ValueRequest<Comm> last = processes.acceptAsync(port, 0);
    port.close();
    assertRefused(ErrorClass.PORT, last::await, "closed");
  }

  @Test
  void aJobEndsWithAnAcceptPendingAndItsPortGoes() {
    var name = new CompletableFuture<String>();
    Mpi.run(
        2,
        world -> {
          Port port = world.processes().openLocalPort();
          name.complete(port.name());
          world.processes().acceptAsync(port, 0);
        });
    Mpi.run(
        2,
        world ->
            assertRefused(
                ErrorClass.PORT, () -> world.processes().connect(name.get(), 1), "closed"));
  }

  @MpiTest(ranks = 2)
  void aCallerThatHasGivenUpIsPassedOver(Comm world) throws InterruptedException {
    Processes alone = world.self().processes();
    try (Port port = alone.openLocalPort()) {
      String name = world.broadcastObject(port.name(), String.class, 0);
      if (world.rank() == 1) {
        ValueRequest<Comm> impatient = alone.connectAsync(name, 0);
        Thread.sleep(100);
        impatient.cancel();
        impatient.await();
      }
      world.barrier();
      Comm other = world.rank() == 0 ? alone.accept(port, 0) : alone.connect(name, 0);
      assertThat(other.allReduce(world.rank(), Op.SUM)).isEqualTo(1 - world.rank());
    }
  }

  @MpiTest(ranks = 2)
  void badArgumentsOfTheRootFailOnAllRanks(Comm world) {
    Processes processes = world.processes();
    assertRefused(ErrorClass.PORT, () -> processes.connect("ocean", 0), "no port's name");
    assertRefused(ErrorClass.PORT, () -> processes.connect(null, 0), "no port's name");
    assertRefused(ErrorClass.PORT, () -> processes.accept(null, 1), "port that it has opened");
    assertRefused(ErrorClass.ROOT, () -> processes.accept(null, 2), "root 2");
    assertRefused(ErrorClass.ARG, () -> processes.spawn(null, 0), "no program");
    assertRefused(ErrorClass.ARG, () -> processes.spawn(Launch.of("Worker", 0), 0), "at least 1");
    assertRefused(ErrorClass.COMM, world::disconnect, "stay open");
    assertThat(processes.parent()).isNull();
    try (Port port = processes.openLocalPort()) {
      String cut = port.name().substring(0, port.name().lastIndexOf(','));
      assertRefused(ErrorClass.PORT, () -> processes.connect(cut, 0), "damaged");
      String guessed = port.name().replaceFirst("\\p{XDigit}{32}", "0".repeat(32));
      assertRefused(ErrorClass.PORT, () -> processes.connect(guessed, 0), "another job");
    }
  }

  @Test
  void twoRanksJoinOnASocketAndLeaveItQuiet() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var near = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket far = server.accept()) {
      Jobs.await(
          Jobs.start(2, world -> join(world, near, 3)),
          Jobs.start(1, world -> join(world, far, 4)));
      near.getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(UTF_8));
      Mpi.run(
          1,
          world ->
              assertRefused(
                  ErrorClass.PORT, () -> world.processes().join(far), "not this version"));
    }
  }

  private static void join(Comm world, Socket socket, int mine) throws IOException {
    if (world.rank() == 0) {
      Comm other = world.processes().join(socket);
      socket.getOutputStream().write(mine);
      assertThat(socket.getInputStream().read()).isEqualTo(7 - mine);
      assertThat(other.allReduce(mine, Op.SUM)).isEqualTo(7 - mine);
      assertThat(other.size()).isOne();
    }
  }

  @MpiTest(ranks = 2)
  void aNameIsFoundWhileItIsPublished(Comm world) {
    Processes processes = world.processes();
    String service = world.broadcastObject("../sea " + UUID.randomUUID(), String.class, 0);
    try (Port port = processes.openLocalPort()) {
      String name = world.broadcastObject(port.name(), String.class, 0);
      assertRefused(ErrorClass.NAME, () -> processes.lookUp(service), service);
      assertRefused(ErrorClass.PORT, () -> processes.publish(service, "harbour"));
      world.barrier();
      if (world.rank() == 0) {
        processes.publish(service, name);
      }
      world.barrier();
      assertThat(processes.lookUp(service)).isEqualTo(name);
      assertRefused(ErrorClass.SERVICE, () -> processes.publish(service, port.name()), "already");
      world.barrier();
      if (world.rank() == 0) {
        processes.unpublish(service);
      }
      assertRefused(ErrorClass.SERVICE, () -> processes.unpublish(service), "has not published");
      world.barrier();
      assertRefused(ErrorClass.NAME, () -> processes.lookUp(service));
    }
  }
}
