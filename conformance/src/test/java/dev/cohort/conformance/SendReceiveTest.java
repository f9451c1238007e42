package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.COUNTS;
import static dev.cohort.conformance.Fixtures.LONG;
import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.receiveInt;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Operations;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Status;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

class SendReceiveTest {
  private enum SendMode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED,
    READY;

    <R> R send(Operations<R> on, Buf<?> data, int destination, int tag) {
      return switch (this) {
        case STANDARD -> on.send(data, destination, tag);
        case SYNCHRONOUS -> on.sendSynchronous(data, destination, tag);
        case BUFFERED -> on.sendBuffered(data, destination, tag);
        case READY -> on.sendReady(data, destination, tag);
      };
    }
  }

  @MpiTest(
      ranks = {1, 2, 3},
      mode = {Mode.THREADS, Mode.PROCESSES})
  void everyModeDeliversEverySize(Comm world) {
    for (int count : COUNTS) {
      for (SendMode mode : SendMode.values()) {
        for (Style style : Style.values()) {
          long[] got = new long[count + 1];
          Request receive = world.async().receive(Buf.of(got), left(world), 7);
          world.barrier();
          Buf<long[]> data = Buf.of(pattern(world.rank(), count));
          style.run(world, on -> mode.send(on, data, right(world), 7));
          Status status = receive.await();
          assertSame(got, Arrays.copyOf(pattern(left(world), count), count + 1));
          assertThat(List.of(status.source(), status.tag(), status.count(), status.bytes()))
              .containsExactly(left(world), 7, (long) count, 8L * count);
        }
      }
    }
  }

  @MpiTest(ranks = {1, 2})
  void messagesThatComeEarlyWaitForTheirReceives(Comm world) {
    List<Request> sends = new ArrayList<>();
    for (int count : COUNTS) {
      sends.add(world.async().send(Buf.of(pattern(count, count)), right(world), count));
    }
    for (int i = COUNTS.length - 1; i >= 0; i--) {
      long[] got = new long[COUNTS[i]];
      world.receive(Buf.of(got), left(world), COUNTS[i]);
      assertSame(got, pattern(COUNTS[i], COUNTS[i]));
    }
    Request.awaitAll(sends);
  }

  @MpiTest(ranks = {2, 4})
  void messagesOfOneSenderDoNotOvertake(Comm world) {
    int messages = 300;
    if (world.rank() > 0) {
      var random = new Random(world.rank());
      List<Request> sends = new ArrayList<>();
      for (int i = 0; i < messages; i++) {
        long[] data = pattern(i, 1 + COUNTS[random.nextInt(COUNTS.length - 1)]);
        SendMode mode = SendMode.values()[random.nextInt(3)];
        sends.add(mode.send(world.async(), Buf.of(data), 0, random.nextInt(3)));
      }
      Request.awaitAll(sends);
      return;
    }
    int[] next = new int[world.size()];
    long[] got = new long[LONG];
    for (int i = 0; i < messages * (world.size() - 1); i++) {
      Status status = world.receive(Buf.of(got), Mpi.ANY_SOURCE, Mpi.ANY_TAG);
      int count = (int) status.count();
      assertSame(Arrays.copyOf(got, count), pattern(next[status.source()]++, count));
    }
  }

  @MpiTest(ranks = 2)
  void theOldestReceiveThatMatchesWins(Comm world) {
    int[][] patterns = {
      {0, 9}, {Mpi.ANY_SOURCE, 5}, {1, Mpi.ANY_TAG}, {1, 5}, {Mpi.ANY_SOURCE, Mpi.ANY_TAG}
    };
    int[] got = new int[patterns.length];
    List<Request> receives = new ArrayList<>();
    for (int i = 0; i < patterns.length && world.rank() == 0; i++) {
      receives.add(world.async().receive(Buf.of(got).slice(i, 1), patterns[i][0], patterns[i][1]));
    }
    world.barrier();
    if (world.rank() == 1) {
      for (int value = 1; value <= 4; value++) {
        world.send(one(value), 0, 5);
      }
    } else {
      world.send(one(9), 0, 9);
      Request.awaitAll(receives);
      assertThat(got).containsExactly(9, 1, 2, 3, 4);
    }
  }

  @MpiTest(ranks = 2)
  void aSynchronousSendWaitsForItsReceive(Comm world) {
    for (int count : new int[] {0, 1}) {
      Buf<long[]> data = Buf.of(new long[count]);
      if (world.rank() == 0) {
        Request send = world.async().sendSynchronous(data, 1, 0);
        world.barrier();
        assertThat(send.test()).isFalse();
        world.barrier();
        send.await();
      } else {
        world.probe(0, 0);
        world.barrier();
        world.barrier();
        world.receive(data, 0, 0);
      }
    }
  }

  @MpiTest(ranks = {1, 2})
  void aBufferedSendNeedsNoReceiveAndHasALimit(Comm world) {
    long[] data = pattern(1, LONG);
    world.limitSendBuffer(8 * LONG + 128);
    world.sendBuffered(Buf.of(data), right(world), 0);
    Arrays.fill(data, 0);
    assertRefused(
        ErrorClass.BUFFER,
        () -> world.sendBuffered(one(1), right(world), 1),
        "sendBuffered",
        "4 bytes");
    world.barrier();
    world.receive(Buf.of(data), left(world), 0);
    assertSame(data, pattern(1, LONG));

    world.flushSendBuffer();
    world.sendBuffered(one(1), right(world), 1);
    assertThat(receiveInt(world, left(world), 1)).isOne();
  }

  @MpiTest(ranks = {1, 2})
  void bufferedSendsThatHaveGoneTakeNoRoom(Comm world) {
    world.limitSendBuffer(Integer.BYTES + 128);
    for (int i = 0; i < 100; i++) {
      world.sendBuffered(one(i), right(world), 0);
      assertThat(receiveInt(world, left(world), 0)).isEqualTo(i);
      world.flushSendBuffer();
    }
  }

  @MpiTest(ranks = 2)
  void aNonblockingFlushWaitsForEarlierBufferedSendsOnly(Comm world) {
    assertThat(world.flushSendBufferAsync().test()).isTrue();
    Buf<long[]> data = Buf.of(pattern(0, LONG));
    if (world.rank() == 0) {
      world.sendBuffered(data, 1, 0);
      Request flush = world.flushSendBufferAsync();
      world.sendBuffered(data, 1, 1);
      assertThat(flush.test()).isFalse();
      world.barrier();
      flush.await();
      world.barrier();
    } else {
      for (int tag = 0; tag < 2; tag++) {
        world.barrier();
        world.receive(data, 0, tag);
      }
    }
  }

  @MpiTest(ranks = 2)
  void aBufferedSendOutlivesItsProgram(Comm world) throws InterruptedException {
    long[] data = pattern(world.rank(), LONG);
    if (world.rank() == 0) {
      world.sendBuffered(Buf.of(data), 1, 0);
    } else {
      Thread.sleep(50);
      world.receive(Buf.of(data), 0, 0);
      assertSame(data, pattern(0, LONG));
    }
  }

  @MpiTest(ranks = {1, 2, 5})
  void sendReceiveShiftsRoundARing(Comm world) {
    for (int count : COUNTS) {
      long[] mine = pattern(world.rank(), count);
      long[] got = new long[count];
      Status status = world.sendReceive(Buf.of(mine), right(world), 1, Buf.of(got), left(world), 1);
      assertSame(got, pattern(left(world), count));
      assertThat(status.source()).isEqualTo(left(world));

      world.sendReceive(Buf.of(got), left(world), 2, Mpi.ANY_SOURCE, 2);
      assertSame(got, mine);

      world.async().sendReceive(Buf.of(got), right(world), 3, left(world), 3).await();
      assertSame(got, pattern(left(world), count));
    }
  }

  @MpiTest(ranks = {1, 3})
  void sendReceiveShiftsAlongALineWithinOneArray(Comm world) {
    int rank = world.rank();
    int before = rank == 0 ? Mpi.PROC_NULL : rank - 1;
    int after = rank == world.size() - 1 ? Mpi.PROC_NULL : rank + 1;
    for (int step = 0; step < 200; step++) {
      int[] row = {-1, rank, step, -1, -1};
      Buf<int[]> all = Buf.of(row);
      Status status = world.sendReceive(all.slice(1, 2), after, 4, all.slice(3, 2), before, 4);
      assertThat(row).containsExactly(-1, rank, step, rank - 1, rank == 0 ? -1 : step);
      assertThat(status.source()).isEqualTo(before);
      assertThat(status.count()).isEqualTo(rank == 0 ? 0 : 2);
    }
  }

  @MpiTest(ranks = 1)
  void aRefusedSendReceiveSendsNothing(Comm world) {
    Buf<int[]> all = Buf.of(new int[4]);
    Buf<int[]> head = all.slice(0, 2);
    world.sendReceive(head, 0, 0, all.slice(2, 2), 0, 0);
    assertRefused(ErrorClass.BUFFER, () -> world.sendReceive(head, 0, 0, all.slice(1, 2), 0, 0));
    assertRefused(ErrorClass.RANK, () -> world.sendReceive(head, 0, 0, all.slice(2, 2), 1, 0));
    assertRefused(ErrorClass.TAG, () -> world.sendReceive(head, 0, 0, all.slice(2, 2), 0, -7));
    assertThat(world.tryProbe(0, 0)).isEmpty();
  }

  @MpiTest(ranks = {1, 2})
  void persistentRequestsSendWhatTheBufferHoldsAtEachStart(Comm world) {
    for (int count : new int[] {1, LONG}) {
      long[] out = new long[count];
      long[] in = new long[count];
      PersistentRequest send = world.persistent().send(Buf.of(out), right(world), 0);
      PersistentRequest receive = world.persistent().receive(Buf.of(in), left(world), 0);
      assertThat(receive.await().source()).isEqualTo(Mpi.ANY_SOURCE);
      for (int round = 1; round <= 5; round++) {
        Arrays.fill(out, round);
        PersistentRequest.startAll(receive, send);
        assertRefused(ErrorClass.REQUEST, send::start, "start", "active");
        Request.awaitAll(send, receive);
        assertSame(in, out);
      }
    }
  }

  @MpiTest(ranks = 1)
  void theNullProcessSucceedsAtOnce(Comm world) {
    int[] kept = {42};
    for (SendMode mode : SendMode.values()) {
      for (Style style : Style.values()) {
        style.run(world, on -> mode.send(on, Buf.of(kept), Mpi.PROC_NULL, 0));
      }
    }
    for (Status status :
        List.of(
            world.receive(Buf.of(kept), Mpi.PROC_NULL, 3),
            world.async().receive(Buf.of(kept), Mpi.PROC_NULL, 3).await(),
            world.sendReceive(Buf.of(kept), Mpi.PROC_NULL, 0, Mpi.PROC_NULL, 0),
            world.probe(Mpi.PROC_NULL, 0),
            world.tryProbe(Mpi.PROC_NULL, 0).orElseThrow(),
            world.matchedProbe(Mpi.PROC_NULL, 0).receive(Buf.of(kept)))) {
      assertThat(List.of(status.source(), status.tag(), status.count()))
          .containsExactly(Mpi.PROC_NULL, Mpi.ANY_TAG, 0L);
    }
    assertThat(kept).containsExactly(42);
    assertThat(world.<String>receiveObject(String.class, Mpi.PROC_NULL, 0)).isNull();
    assertThat(world.tryProbe(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).isEmpty();
  }

  @MpiTest(ranks = {1, 2})
  void truncationIsAnErrorThatSparesTheRest(Comm world) {
    for (int count : COUNTS) {
      for (boolean early : new boolean[] {false, true}) {
        long[] got = new long[count + 1];
        Buf<long[]> room = Buf.of(got).slice(0, count / 2);
        Request receive = early ? null : world.async().receive(room, left(world), 0);
        world.barrier();
        Request send = world.async().send(Buf.of(pattern(3, count + 1)), right(world), 0);
        if (early) {
          world.probe(left(world), 0);
          receive = world.async().receive(room, left(world), 0);
        }
        assertRefused(ErrorClass.TRUNCATE, receive::await, "receive", 8 * (count + 1) + " bytes");
        send.await();
        assertSame(got, Arrays.copyOf(pattern(3, count / 2), count + 1));
      }
    }
  }

  @MpiTest(ranks = 1)
  void anotherElementTypeIsAnError(Comm world) {
    for (int count : new int[] {1, LONG}) {
      double[] got = new double[count];
      Request send = world.async().send(Buf.of(pattern(1, count)), 0, 0);
      assertRefused(ErrorClass.TYPE, () -> world.receive(Buf.of(got), 0, 0), "long", "double");
      send.await();
      assertThat(got[0]).isZero();
    }
  }

  private record Pair(int index, double value) {}

  private record Swapped(double value, int index) {}

  private record Twin(int index, double value, int otherIndex, double otherValue) {}

  @MpiTest(ranks = 1)
  void mixedTypesMatchByTheirSequenceOfPrimitives(Comm world) {
    Buf<Pair[]> pairs = Buf.of(new Pair[] {new Pair(1, 2), new Pair(3, 4)});
    for (Buf<?> other :
        List.of(Buf.of(new int[6]), Buf.of(new Swapped[2]), Buf.of(new Swapped[3]))) {
      assertRefused(
          ErrorClass.TYPE, () -> world.sendReceive(pairs, 0, 0, other, 0, 0), "cannot be received");
    }
    assertRefused(
        ErrorClass.TYPE,
        () -> world.sendReceive(Buf.of(new double[3]), 0, 0, Buf.of(new Pair[2]), 0, 0),
        "double");

    Twin[] twins = new Twin[2];
    world.sendReceive(pairs, 0, 0, Buf.of(twins), 0, 0);
    assertThat(twins).containsExactly(new Twin(1, 2, 3, 4), null);
    byte[] bytes = new byte[16];
    Datatype<byte[]> intFirst =
        Datatype.struct(
            new long[] {1, 1}, new long[] {0, 8}, List.of(Datatype.INT, Datatype.DOUBLE));
    world.sendReceive(one(7), 0, 0, Buf.of(bytes).at(0, intFirst), 0, 0);
    assertThat(bytes[0]).isEqualTo((byte) 7);
  }

  @MpiTest(ranks = 1)
  void objectsAndBuffersAreNotTakenForEachOther(Comm world) {
    world.sendObject(new int[] {1, 2, 3}, 0, 0);
    assertRefused(
        ErrorClass.TYPE, () -> world.receive(Buf.of(new int[8]), 0, 0), "an object", "int");
    for (Buf<?> data : List.of(one(1), Buf.of(new byte[] {1, 1}), Buf.empty())) {
      world.send(data, 0, 0);
      assertRefused(ErrorClass.TYPE, () -> world.receiveObject(Object.class, 0, 0), "as an object");
    }
  }

  @MpiTest(ranks = 1)
  void anArenaThatClosesFailsOnlyItsOwnReceive(Comm world) {
    Request receive;
    try (Arena arena = Arena.ofShared()) {
      receive = world.async().receive(Buf.of(arena.allocate(8L * LONG)), 0, 0);
    }
    world.send(Buf.of(new long[LONG]), 0, 0);
    assertRefused(ErrorClass.BUFFER, receive::await, "receive", "closed");
    world.send(Buf.of(new double[5]), 0, 0);
    assertThat(world.probe(0, 0).count()).isEqualTo(5);
  }

  @MpiTest(ranks = 1)
  void aStatusCountsInstancesAndElements(Comm world) {
    Datatype<int[]> pair = Datatype.INT.contiguous(2);
    world.send(Buf.of(new int[3]), 0, Integer.MAX_VALUE);
    Status status = world.receive(Buf.of(new int[4]).at(0, 2, pair), 0, Mpi.ANY_TAG);
    assertThat(status.tag()).isEqualTo(Integer.MAX_VALUE);
    assertThat(status.count()).isEqualTo(Mpi.UNDEFINED);
    assertThat(status.count(Datatype.INT)).isEqualTo(3);
    assertThat(status.elements(pair)).isEqualTo(3);
  }
}
