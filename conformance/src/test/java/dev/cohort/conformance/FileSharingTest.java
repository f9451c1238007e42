package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.mpi.Datatype.BYTE;
import static dev.cohort.mpi.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.MpiFile.From;
import dev.cohort.mpi.MpiFile.Mode;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** What ranks and threads see of each other: the shared pointer, atomic mode and the background. */
class FileSharingTest extends FileFixture {
  @MpiTest(ranks = {1, 3})
  void sharedWritesNeverCollideAndSharedReadsTakeEachElementOnce(Comm world) throws IOException {
    MpiFile file = scratch(world);
    file.setView(0, INT, INT);
    int total = 40 * world.size();
    List<Request> pending = new ArrayList<>();
    for (int i = world.rank() * 40; i < (world.rank() + 1) * 40; i += 2) {
      file.shared().write(of(i));
      pending.add(file.shared().async().write(of(i + 1)));
    }
    Request.awaitAll(pending);
    assertThat(ints(world)).containsExactlyInAnyOrder(IntStream.range(0, total).toArray());
    assertThat(file.sharedPosition()).isEqualTo(total);
    assertThat(file.position()).isZero();

    file.seekShared(-total, From.END);
    int[] seen = new int[total];
    int[] one = new int[1];
    for (boolean blocking = true; ; blocking = !blocking) {
      var from = file.shared();
      var status = blocking ? from.read(Buf.of(one)) : from.async().read(Buf.of(one)).await();
      if (status.count() == 0) break;
      seen[one[0]]++;
    }
    world.allReduce(Buf.of(seen), Op.SUM);
    assertThat(seen).containsOnly(1);
    file.close();
  }

  @MpiTest(ranks = 3)
  void orderedCallsTakeTheRanksInTurnInEachMode(Comm world) throws IOException {
    MpiFile file = scratch(world);
    file.setView(0, INT, INT);
    int[] mine = new int[world.rank()];
    Arrays.fill(mine, world.rank());
    file.shared().writeAll(Buf.of(mine));
    file.shared().begin().writeAll(of(10 + world.rank()));
    assertThat(file.end().count()).isOne();
    Request last = file.shared().async().writeAll(of(20 + world.rank()));
    last.await();
    assertThat(ints(world)).containsExactly(1, 2, 2, 10, 11, 12, 20, 21, 22);

    file.seekShared(-6, From.CURRENT);
    int[] found = new int[3];
    file.shared().readAll(Buf.of(found).slice(0, 1));
    file.shared().begin().readAll(Buf.of(found).slice(1, 1));
    file.end();
    assertThat(file.shared().async().readAll(Buf.of(found).slice(2, 1)).await().count()).isZero();
    assertThat(found).containsExactly(10 + world.rank(), 20 + world.rank(), 0);
    file.close();
  }

  @MpiTest(ranks = 2)
  void aSequentialFileAppendsThroughTheSharedPointer(Comm world) throws IOException {
    if (world.rank() == 0) Files.write(path, new byte[] {9});
    MpiFile file = MpiFile.open(world, path, Mode.WRITE_ONLY, Mode.SEQUENTIAL, Mode.APPEND);
    assertThat(file.position()).isOne();
    file.shared().writeAll(Buf.of(new byte[] {(byte) world.rank()}));
    file.setView(MpiFile.DISPLACEMENT_CURRENT, BYTE, BYTE.resized(0, 2));
    assertThat(file.view().displacement()).isEqualTo(3);
    file.shared().writeAll(Buf.of(new byte[] {(byte) (5 + world.rank())}));
    assertRefused(ErrorClass.UNSUPPORTED_OPERATION, () -> file.write(of(1)), "SEQUENTIAL");
    assertRefused(ErrorClass.UNSUPPORTED_OPERATION, () -> file.seekShared(0, From.START));
    file.close();
    assertThat(contents(world)).containsExactly(9, 0, 1, 5, 0, 6);
  }

  @MpiTest(ranks = 3)
  void atomicAccessesAreNeverSeenInPart(Comm world) {
    MpiFile file = scratch(world);
    file.setView(0, INT, INT.resized(0, 8));
    assertThat(file.isAtomic()).isFalse();
    file.setAtomic(true);
    assertThat(file.isAtomic()).isTrue();
    int[] mine = new int[200];
    int[] found = new int[200];
    for (int turn = 0; turn < 20; turn++) {
      Arrays.fill(mine, 100 * turn + world.rank());
      if (turn % 5 == 0) file.at(0).writeAll(Buf.of(mine));
      Request writing = file.at(0).async().write(Buf.of(mine));
      assertThat(file.at(0).read(Buf.of(found)).count()).isEqualTo(200);
      assertThat(found).containsOnly(found[0]);
      writing.await();
    }
    file.close();
  }

  @MpiTest(ranks = 2)
  void thePointerAndTheLockWorkWhileTheirRankMakesNoCalls(Comm world) throws InterruptedException {
    MpiFile file = scratch(world);
    file.setAtomic(true);
    if (world.rank() == 1) {
      file.shared().write(of(1));
      file.shared().write(of(2));
    }
    Fixtures.until(() -> path.toFile().length() == 8);
    assertThat(file.sharedPosition()).isEqualTo(8);
    file.close();
  }

  @MpiTest(ranks = 2)
  void collectiveWritesGoOnInTheBackgroundAndHoldUpNoOtherCall(Comm world) throws Exception {
    MpiFile file = scratch(world);
    int me = world.rank();
    file.setView(4L * me, INT, INT.resized(0, 8));
    // Rank 1 joins in only after rank 0 has finished a later, independent write.
    if (me == 1) world.barrier();
    Request first = file.async().writeAll(of(me, 2 + me));
    Request second = file.async().writeAll(of(4 + me, 6 + me));
    if (me == 0) {
      file.async().at(4).write(of(8)).await();
      assertThat(first.test()).isFalse();
      world.barrier();
    }
    Fixtures.until(() -> Arrays.equals(eighthAndNinth(), new byte[] {7, 0, 0, 0, 8, 0, 0, 0}));
    file.at(5).writeAll(of(10 + me));
    assertThat(second.future().get().count()).isEqualTo(2);
    assertThat(first.test()).isTrue();
    assertThat(ints(world)).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 10, 11);
    file.close();
  }

  private byte[] eighthAndNinth() {
    try {
      byte[] all = Files.readAllBytes(path);
      return all.length < 36 ? all : Arrays.copyOfRange(all, 28, 36);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** Every third byte is in a hole of the collective write, and is written meanwhile by others. */
  @MpiTest(ranks = 3)
  void concurrentWritesToNeighbouringBytesLoseNothing(Comm world) throws IOException {
    int me = world.rank();
    Comm team = Objects.requireNonNull(world.split(me / 2, 0));
    var hints = Map.of("collective_buffering", me < 2 ? "true" : "false", "cb_buffer_size", "512");
    MpiFile file = MpiFile.open(team, path, hints, Mode.CREATE, Mode.WRITE_ONLY);
    team.close();
    file.setView(me, BYTE, BYTE.resized(0, 3));
    byte[] mine = new byte[2000];
    for (int turn = 1; turn <= 3; turn++) {
      Arrays.fill(mine, (byte) (10 * turn + me));
      file.at(0).async().writeAll(Buf.of(mine)).await();
      byte[] expected = new byte[6000];
      for (int i = 0; i < expected.length; i++) expected[i] = (byte) (10 * turn + i % 3);
      assertThat(Arrays.mismatch(contents(world), expected)).isEqualTo(-1);
    }
    file.close();
    world.barrier();
  }

  @MpiTest(ranks = 2)
  void anInterruptClosesNothingAndIsKept(Comm world) {
    Thread.currentThread().interrupt();
    MpiFile file = scratch(world);
    file.setView(4L * world.rank(), INT, INT.resized(0, 8));
    file.writeAll(of(1, 2));
    file.async().write(of(3)).await();
    file.setAtomic(true);
    file.sync();
    file.preallocate(64);
    int[] found = new int[3];
    file.at(0).read(Buf.of(found));
    long size = file.size();
    long pointer = file.sharedPosition();
    file.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(found).containsExactly(1, 2, 3);
    assertThat(size).isEqualTo(64);
    assertThat(pointer).isZero();
  }

  @MpiTest(ranks = 2)
  void threadsShareOnePointerAndLoseNothing(Comm world) throws Exception {
    MpiFile file = scratch(world);
    file.setView(400L * world.rank(), INT, INT);
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < 4; t++) {
      int first = 100 * world.rank() + 25 * t;
      Runnable work = () -> IntStream.range(first, first + 25).forEach(i -> file.write(of(i)));
      threads.add((t % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(work));
    }
    for (Thread thread : threads) thread.join();
    assertThat(ints(world)).containsExactlyInAnyOrder(IntStream.range(0, 200).toArray());
    file.close();
  }
}
