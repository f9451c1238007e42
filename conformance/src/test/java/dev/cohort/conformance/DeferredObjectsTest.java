package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.ValueRequest;

class DeferredObjectsTest {
  @MpiTest(ranks = {1, 3})
  void receivesMatchInTheOrderOfPostingWhileTheCallerSends(Comm world) {
    String longOne = "long ".repeat(100_000);
    ValueRequest<String> first = world.receiveObjectAsync(String.class, left(world), 0);
    ValueRequest<String> second = world.receiveObjectAsync(String.class, Mpi.ANY_SOURCE, 0);
    world.sendSynchronous(Buf.ofObject(longOne), right(world), 0);
    world.sendBuffered(Buf.ofObject("short"), right(world), 0);
    assertThat(second.value()).isEqualTo("short");
    assertThat(first.value()).isEqualTo(longOne);
    assertThat(second.status().source()).isEqualTo(left(world));
  }

  @MpiTest(ranks = 2)
  void aProbeTellsTheLengthOfAnArray(Comm world) {
    for (int length : new int[] {0, 1, 70_000}) {
      Request send = world.async().sendObject(new String[length], right(world), 0);
      assertThat(world.probe(left(world), 0).count()).isEqualTo(length);
      assertThat(world.<String[]>receiveObject(String[].class, left(world), 0)).hasSize(length);
      send.await();
    }
  }

  @MpiTest(ranks = 1)
  void noMessageGivesNullAndOtherDataIsRefused(Comm world) {
    ValueRequest<String> cancelled = world.receiveObjectAsync(String.class, 0, 0);
    cancelled.cancel();
    assertThat(cancelled.await().isCancelled()).isTrue();
    assertThat(cancelled.value()).isNull();
    assertThat(world.<String>receiveObjectAsync(String.class, Mpi.PROC_NULL, 0).value()).isNull();

    world.send(Buf.of(new int[3]), 0, 0);
    assertRefused(ErrorClass.TYPE, world.receiveObjectAsync(String.class, 0, 0)::await, "int");
  }
}
