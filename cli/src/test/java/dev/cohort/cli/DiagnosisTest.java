package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

/** These jobs mostly sleep, so each test starts all of its own before it waits for any. */
class DiagnosisTest extends CommandFixture {
  private static final String DEADLOCK =
      "cohort: deadlock: every rank waits, and no message is on its way\n";

  private Run hang(String options, String program) throws IOException {
    return start(runCommand(options + " -XX:TieredStopAtLevel=1", Hangs.class, program)).reading();
  }

  private static String withoutLines(String text) {
    return text.replaceAll("\\.java:\\d+", ".java");
  }

  @Test
  void aDeadlockEndsTheJobWithWhatEachRankWaitsFor() throws Exception {
    write(
        "Old.java",
        """
        import mpi.*;
        public class Old {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 4);
          }
        }
        """);
    Run facade = cohort("run", "--api", "openmpi", "-n", "2", "Old.java");
    Run tag = hang("-n 2", "tag");
    Run ring = hang("-n 4 --transport tcp", "ring");
    Run threads = hang("-n 2", "threads");
    Run roots = hang("-n 2", "roots");
    Run zero = hang("-n 4 -Dcohort.algorithm=butterfly", "zero");
    Run lock = hang("-n 2", "lock");
    assertThat(facade.failure(1))
        .isEqualTo(
            DEADLOCK + "  ranks 0-1: recv from rank 0, tag 4, on MPI_COMM_WORLD, at Old.java:5\n");
    assertThat(withoutLines(tag.failure(1)))
        .isEqualTo(
            DEADLOCK
                + """
                  rank 0: receive from rank 0 (world rank 1), tag 5, on back?wards, at Hangs.java
                  rank 1: receive from rank 1 (world rank 0), tag 5, on back?wards, at Hangs.java
                          near miss, with another tag: a message of 4 bytes from rank 1 (world rank 0), tag 7, on back?wards
                """);
    assertThat(withoutLines(ring.failure(1)))
        .isEqualTo(
            DEADLOCK
                + """
                  ranks 0-3: sendSynchronous to rank (own + 1), tag 3, on MPI_COMM_WORLD, at Hangs.java
                             unreceived: a message of 4 bytes from rank (own - 1), tag 3, on MPI_COMM_WORLD
                """);
    assertThat(withoutLines(threads.failure(1)))
        .isEqualTo(
            DEADLOCK
                + """
                  rank 0: has finalized
                  rank 1: awaitAny: receive from rank 0, tag 1, on MPI_COMM_WORLD, at Hangs.java
                          near miss: rank 0 has already finalized
                          awaitAny: receive from any rank, any tag, on MPI_COMM_WORLD, at Hangs.java
                """);
    assertThat(roots.failure(1))
        .contains(
            "rank 0: broadcast(int, root 1), collective call 1 on MPI_COMM_WORLD, at Hangs.java:",
            "disagree about a collective call: broadcast(root 1) on rank 0, but broadcast(root 0) on rank 1");
    assertThat(zero.failure(1))
        .contains(
            "allReduce(int, SUM), collective call 1 on MPI_COMM_WORLD",
            "near miss: rank 3 called allReduce(int) and has left it with nothing for this rank",
            "rank 2 called allReduce(int, SUM) and sent 4 bytes, and this rank called allReduce(int)")
        .as("rank 0's message for rank 2's second round is only early")
        .doesNotContain("this rank called allReduce(int, SUM)");
    assertThat(lock.failure(1))
        .contains(
            "rank 0: barrier(), collective call",
            "rank 1: lock: needs word from rank 0, on a window");
  }

  @Test
  void aJobThatCanGoOnIsNeverEnded() throws Exception {
    Run slow = hang("-n 2", "slow");
    Run virtual = hang("-n 2", "virtual");
    Run handler = hang("-n 1", "handler");
    assertThat(slow.quietLines()).isEmpty();
    virtual.await("the picture", () -> !virtual.err().isEmpty());
    write("go", "");
    handler.await("the picture", () -> !handler.err().isEmpty());
    new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(handler.out().strip())).close();
    assertThat(handler.failure(0)).contains("may yet send");
    assertThat(withoutLines(virtual.failure(0)))
        .isEqualTo(
            """
            cohort: every rank waits, but another thread may yet send, so the job goes on
              rank 0: receive from rank 1, tag 0, on MPI_COMM_WORLD, at Hangs.java
                      thread "late" is active
              rank 1: receive from rank 0, tag 0, on MPI_COMM_WORLD, at Hangs.java
            """);
  }

  @Test
  void whatIsLeftAtTheEndIsReported() throws Exception {
    for (String transport : new String[] {"auto", "tcp"}) {
      assertThat(hang("-n 4 --transport " + transport, "leftovers").failure(0).lines())
          .containsExactlyInAnyOrder(
              "cohort: rank 2 never received a message of 24 bytes from rank 0, tag 7, on MPI_COMM_WORLD",
              "cohort: rank 3 never received a message of 4 bytes from rank 0, tag 9, on MPI_COMM_WORLD",
              "cohort: rank 1 never completed a receive from rank 0, tag 8, on MPI_COMM_WORLD",
              "cohort: rank 1 never awaited 1 request");
    }
  }
}
