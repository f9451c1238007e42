package dev.cohort.bench;

import static dev.cohort.bench.Case.KIB;
import static dev.cohort.bench.Case.MIB;

import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The cases on all ranks. */
final class Collectives {
  private final Comm world;
  private final Payload payload;
  private final int rank;
  private final int ranks;
  private final long[] counts;
  private @Nullable PersistentRequest prepared;

  Collectives(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
    rank = world.rank();
    ranks = world.size();
    counts = new long[ranks];
  }

  List<Case> cases() {
    Case broadcast =
        ofVectors(
            "bcast",
            this::broadcast,
            () -> rank == root() || payload.holds(0, payload.count, root(), 0));
    Case reduce = ofVectors("reduce", this::reduce, () -> rank != root() || summed());
    Case allReduce = ofVectors("allreduce", this::allReduce, this::summed);
    Case allGather = ofBlocks("allgather", this::allGather, () -> holdsBlockOfEach(0));
    Case allToAll = ofBlocks("alltoall", this::allToAll, () -> holdsBlockOfEach(rank));
    Case allToAllv = ofBlocks("alltoallv", this::allToAllv, () -> holdsBlockOfEach(rank));
    var requestSizes = List.of(8L, 8 * KIB, MIB);
    return List.of(
        new Case("barrier", world::barrier, () -> true, Metric.PER_CALL, 1, List.of(0L)),
        broadcast,
        broadcast.touched(MIB, 16 * MIB),
        reduce,
        reduce.touched(MIB, 16 * MIB),
        allReduce,
        allReduce.touched(MIB, 16 * MIB),
        new Case(
            "iallreduce", this::allReduceAsync, this::summed, Metric.PER_CALL, 1, requestSizes),
        new Case(
            "pallreduce",
            this::startAndAwait,
            this::summed,
            Metric.PER_CALL,
            1,
            requestSizes,
            this::prepare),
        new Case(
            "dup", () -> world.duplicate().close(), () -> true, Metric.PER_CALL, 1, List.of(0L)),
        allGather,
        allGather.touched(64 * KIB),
        allToAll,
        allToAll.touched(64 * KIB),
        allToAllv,
        allToAllv.touched(64 * KIB),
        new Case("polled", this::pollRing, this::cameFromLeft, Metric.PER_CALL, 1, List.of(8L)));
  }

  private static Case ofVectors(String name, Runnable iteration, BooleanSupplier isRight) {
    return new Case(
        name, iteration, isRight, Metric.PER_CALL, 1, List.of(8L, 8 * KIB, MIB, 16 * MIB));
  }

  private Case ofBlocks(String name, Runnable iteration, BooleanSupplier isRight) {
    return new Case(name, iteration, isRight, Metric.PER_CALL, ranks, List.of(8L, 64 * KIB));
  }

  /** The root rotates, so that successive calls cannot simply queue up. */
  private int root() {
    return (int) (payload.step % ranks);
  }

  private void broadcast() {
    int root = root();
    if (rank == root) {
      world.broadcast(payload.produce(0, 1), root);
    } else {
      world.broadcast(payload.room(0, 1), root);
      payload.consume(0, 1);
    }
  }

  private void reduce() {
    int root = root();
    world.reduce(payload.produce(0, 1), payload.room(0, 1), Op.SUM, root);
    if (rank == root) {
      payload.consume(0, 1);
    }
  }

  private void allReduce() {
    world.allReduce(payload.produce(0, 1), payload.room(0, 1), Op.SUM);
    payload.consume(0, 1);
  }

  private void allReduceAsync() {
    world.async().allReduce(payload.produce(0, 1), payload.room(0, 1), Op.SUM).await();
  }

  private Runnable prepare() {
    prepared = world.persistent().allReduce(payload.produce(0, 1), payload.room(0, 1), Op.SUM);
    return () -> prepared = null;
  }

  private void startAndAwait() {
    PersistentRequest request = Objects.requireNonNull(prepared);
    request.start();
    request.await();
  }

  private void allGather() {
    world.allGather(payload.produce(0, 1), payload.room(0, ranks));
    payload.consume(0, ranks);
  }

  private void allToAll() {
    world.allToAll(payload.produce(0, ranks), payload.room(0, ranks));
    payload.consume(0, ranks);
  }

  /** The blocks are described anew for each call, as they are where counts may change. */
  private void allToAllv() {
    Arrays.fill(counts, payload.count);
    world.allToAllv(
        Blocks.of(payload.produce(0, ranks), counts), Blocks.of(payload.room(0, ranks), counts));
    payload.consume(0, ranks);
  }

  private void pollRing() {
    Request arrival = world.async().receive(payload.room(0, 1), left(), 0);
    Request departure = world.async().send(payload.produce(0, 1), (rank + 1) % ranks, 0);
    while (!arrival.test()) {
      Thread.onSpinWait();
    }
    departure.await();
  }

  private int left() {
    return (rank + ranks - 1) % ranks;
  }

  private boolean cameFromLeft() {
    return payload.holds(0, payload.count, left(), 0);
  }

  private boolean summed() {
    for (int i = 0; i < payload.count; i++) {
      long sum = 0;
      for (int owner = 0; owner < ranks; owner++) {
        sum += Payload.pattern(owner, i);
      }
      if (payload.received.get(i) != Elements.narrow(sum)) {
        return false;
      }
    }
    return true;
  }

  private boolean holdsBlockOfEach(int block) {
    int count = payload.count;
    for (int owner = 0; owner < ranks; owner++) {
      if (!payload.holds(owner * count, count, owner, (long) block * count)) {
        return false;
      }
    }
    return true;
  }
}
