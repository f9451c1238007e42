package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.COUNTS;
import static dev.cohort.conformance.Fixtures.LONG;
import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.receiveInt;
import static dev.cohort.conformance.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Message;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Port;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a job sees when one that it has met ends, or fails. */
@Timeout(60)
class LostJobTest {
  private static void assertLost(ThrowingCallable call, String... words) {
    assertRefused(ErrorClass.PROC_ABORTED, call, words);
  }

  @Test
  void allThatWaitsForAFailedJobFailsAndSoDoesAllThatFollows() throws Exception {
    var waiting = new CountDownLatch(2);
    Jobs.connected(
        2,
        (world, client) -> {
          Comm all = client.merge(false);
          client.barrier();
          Message offered = client.matchedProbe(world.rank(), 1);
          List<Request> pending =
              List.of(
                  client.async().receive(one(0), 1, 0),
                  client.async().receive(one(0), Mpi.ANY_SOURCE, 9),
                  client.receiveObjectAsync(String.class, 0, 0),
                  client.async().send(Buf.of(new long[LONG]), 0, 0),
                  client.async().barrier(),
                  all.async().allReduce(one(1), Op.SUM),
                  all.async().receive(one(0), 1 - world.rank(), 3),
                  all.async().send(Buf.of(new long[LONG]), 1 - world.rank(), 4));
          waiting.countDown();
          for (Request request : pending) {
            assertLost(request::await, "of the other job");
          }
          assertLost(() -> offered.receive(Buf.of(new long[LONG])));
          assertLost(() -> client.send(one(0), 0, 0), "send", "is lost");
          assertLost(() -> client.tryProbe(Mpi.ANY_SOURCE, 0));
          assertLost(() -> all.broadcast(1, 0));
          assertLost(client::duplicate);
          assertLost(client::disconnect);
          all.close();
          assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        },
        2,
        (world, server) -> {
          server.merge(true);
          server.barrier();
          server.async().send(Buf.of(new long[LONG]), world.rank(), 1);
          waiting.await();
          throw new Jobs.Crash();
        });
  }

  @Test
  void aWindowDoesNotWaitForAFailedJob() throws Exception {
    Jobs.connected(
        2,
        (_, client) -> {
          Comm all = client.merge(false);
          assertLost(
              () -> {
                Window window = Window.create(all, Buf.of(new long[1]));
                all.barrier();
                try (var _ = window.lock(0)) {
                  window.fetchAndOp(1L, Op.SUM, 0, 0);
                }
                window.fence();
              });
        },
        1,
        (_, server) -> {
          Comm all = server.merge(true);
          Window window = Window.create(all, Buf.of(new long[1]));
          window.lock(0);
          window.fetchAndOp(1L, Op.SUM, 0, 0);
          all.barrier();
          throw new Jobs.Crash();
        });
  }

  @Test
  void aServerGoesOnWithItsOtherClientsWhenOneFailsAtAnyMoment() throws Exception {
    var name = new CompletableFuture<String>();
    var random = new Random(5);
    CompletableFuture<Void> server =
        Jobs.start(
            1,
            world -> {
              Port port = world.processes().openLocalPort();
              name.complete(port.name());
              List<CompletableFuture<Void>> served = new ArrayList<>();
              for (int i = 0; i < 6; i++) {
                Comm client = world.processes().accept(port, 0);
                served.add(
                    CompletableFuture.runAsync(() -> echo(client), Thread::startVirtualThread));
              }
              served.forEach(CompletableFuture::join);
            });
    List<CompletableFuture<Void>> jobs = new ArrayList<>(List.of(server));
    for (int i = 0; i < 6; i++) {
      int failAt = i % 2 == 0 ? random.nextInt(COUNTS.length) : -1;
      jobs.add(Jobs.start(1, world -> call(world.processes().connect(name.get(), 0), failAt)));
    }
    Jobs.await(jobs.toArray(CompletableFuture<?>[]::new));
  }

  private static void echo(Comm client) {
    try (client) {
      assertLost(
          () -> {
            for (long[] values; ; client.send(Buf.of(values), 0, 0)) {
              values = new long[(int) client.probe(0, 0).count()];
              client.receive(Buf.of(values), 0, 0);
            }
          });
    }
  }

  private static void call(Comm server, int failAt) {
    for (int i = 0; i < COUNTS.length; i++) {
      Request sent = server.async().send(Buf.of(pattern(i, COUNTS[i])), 0, 0);
      if (i == failAt) {
        throw new Jobs.Crash();
      }
      long[] echoed = new long[COUNTS[i]];
      server.receive(Buf.of(echoed), 0, 0);
      sent.await();
      assertSame(echoed, pattern(i, COUNTS[i]));
    }
  }

  @Test
  void whatAJobSentBeforeItEndedIsStillReceived() throws Exception {
    Jobs.connected(
        2,
        (world, client) -> {
          assertLost(() -> client.receive(one(0), Mpi.ANY_SOURCE, 1), "has ended");
          assertThat(client.broadcast(0, 0)).isEqualTo(42);
          assertThat(receiveInt(client, 1, 0)).isEqualTo(world.rank());
          assertLost(() -> client.send(one(0), 0, 0), "has ended");
          client.disconnect();
        },
        2,
        (world, server) -> {
          server.broadcast(42, world.rank() == 0 ? Mpi.ROOT : Mpi.PROC_NULL);
          server.send(one(0), 0, 0);
          server.send(one(1), 1, 0);
        });
  }

  @Test
  void operationsThatHaveStartedOutliveTheClose() throws Exception {
    var closed = new CountDownLatch(1);
    Jobs.connected(
        1,
        (_, client) -> {
          long[] values = new long[LONG];
          Request received = client.async().receive(Buf.of(values), Mpi.ANY_SOURCE, 0);
          Request sent = client.async().send(Buf.of(pattern(1, LONG)), 0, 0);
          client.close();
          closed.countDown();
          Request.awaitAll(received, sent);
          assertSame(values, pattern(1, LONG));
        },
        1,
        (_, server) -> {
          closed.await();
          long[] values = new long[LONG];
          server.receive(Buf.of(values), 0, 0);
          server.send(Buf.of(values), 0, 0);
          assertLost(() -> server.probe(0, 0), "disconnected");
        });
  }

  @Test
  void aNameGoesWithItsJob() throws Exception {
    String service = UUID.randomUUID().toString();
    Jobs.await(
        Jobs.start(
            1,
            world -> {
              world.processes().publish(service, world.processes().openLocalPort().name());
              throw new Jobs.Crash();
            }));
    Mpi.run(
        1,
        world ->
            until(
                () ->
                    catchThrowable(() -> world.processes().lookUp(service))
                            instanceof MpiException e
                        && e.errorClass() == ErrorClass.NAME));
  }
}
