package dev.cohort.cli;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Window;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Programs that wait, for ever or only for long. The argument names one. */
final class Hangs {
  /** Longer than a deadlock lasts. */
  private static final Duration LONG = Duration.ofSeconds(9);

  private static final Buf<int[]> ONE = Buf.of(new int[1]);

  private Hangs() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          switch (args[0]) {
            case "tag" -> wrongTag(world);
            case "ring" -> world.sendSynchronous(ONE, (world.rank() + 1) % world.size(), 3);
            case "threads" -> threadsWaitForARankThatHasEnded(world);
            case "roots" -> eachTakesTheOtherForTheRoot(world);
            case "zero" -> world.allReduce(Buf.of(new int[world.rank() == 3 ? 0 : 1]), Op.SUM);
            case "lock" -> lockHeldOverABarrier(world);
            case "slow" -> slowRank(world);
            case "virtual" -> virtualThreadSendsLate(world);
            case "handler" -> socketHandlerSendsLate(world);
            case "leftovers" -> leftovers(world);
            default -> throw new IllegalArgumentException(args[0]);
          }
        });
  }

  private static void wrongTag(Comm world) {
    Comm backwards = world.split(0, -world.rank());
    backwards.setName("back\nwards");
    if (world.rank() == 0) {
      backwards.send(ONE, 0, 7);
    }
    backwards.receive(ONE, 1 - backwards.rank(), 5);
  }

  private static void threadsWaitForARankThatHasEnded(Comm world) {
    if (world.rank() == 1 && IntStream.range(0, 1000).parallel().sum() > 0) {
      try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
        threads.execute(
            () ->
                Request.awaitAny(
                    world.async().receive(ONE, 0, 1),
                    world.async().receive(Buf.of(new int[1]), Mpi.ANY_SOURCE, Mpi.ANY_TAG)));
      }
    }
  }

  private static void eachTakesTheOtherForTheRoot(Comm world) {
    Thread.ofPlatform().daemon().start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
    world.broadcast(1, 1 - world.rank());
  }

  private static void lockHeldOverABarrier(Comm world) {
    Window window = Window.allocate(world, 1, Datatype.INT);
    for (int turn = 0; turn < 2; turn++) {
      if (world.rank() == turn) {
        window.lock(0);
      }
      world.barrier();
    }
  }

  private static void slowRank(Comm world) throws InterruptedException {
    if (world.rank() == 0) {
      Thread.sleep(LONG);
    }
    world.barrier();
  }

  private static void virtualThreadSendsLate(Comm world) {
    if (world.rank() == 0) {
      var threads = Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("late").factory());
      var _ =
          threads.submit(
              () -> {
                while (!Files.exists(Path.of("go"))) {
                  Thread.sleep(50);
                }
                return world.send(ONE, 1, 0);
              });
    }
    world.receive(Buf.of(new int[1]), 1 - world.rank(), 0);
    if (world.rank() == 1) {
      world.send(ONE, 0, 0);
    }
  }

  /** The handler runs on one of the JDK's own threads, once the test has connected. */
  private static void socketHandlerSendsLate(Comm world) throws IOException {
    try (var server = AsynchronousServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.accept(
          ONE,
          new CompletionHandler<AsynchronousSocketChannel, Buf<int[]>>() {
            @Override
            public void completed(AsynchronousSocketChannel caller, Buf<int[]> message) {
              world.send(message, 0, 0);
            }

            @Override
            public void failed(Throwable cause, Buf<int[]> message) {}
          });
      IO.println(((InetSocketAddress) server.getLocalAddress()).getPort());
      world.receive(Buf.of(new int[1]), 0, 0);
    }
  }

  private static void leftovers(Comm world) {
    if (world.rank() == 0) {
      world.send(Buf.of(new long[3]), 2, 7);
      world.send(ONE, 3, 9);
    } else if (world.rank() == 3) {
      var _ = world.matchedProbe(0, 9);
    } else if (world.rank() == 1) {
      world.async().receive(ONE, 0, 8);
      world.async().send(ONE, Mpi.PROC_NULL, 0);
    }
  }
}
