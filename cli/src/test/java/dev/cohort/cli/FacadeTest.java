package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Whole programs for the two {@code package mpi} APIs, through their commands. */
class FacadeTest extends CommandFixture {
  private static final String OPEN_MPI =
      """
      import mpi.*;

      public class Old {
        public static void main(String[] args) throws MPIException {
          MPI.Init(args);
          Intracomm world = MPI.COMM_WORLD;
          int[] sum = {world.getRank() + 1};
          Intercomm parent = Intercomm.getParent();
          if (!parent.isNull()) {
            parent.send(new int[] {Integer.getInteger("gift") + args.length}, 1, MPI.INT, 0, 0);
            parent.disconnect();
          } else if (args[0].equals("sum")) {
            world.cohort().allReduce(dev.cohort.mpi.Buf.of(sum), dev.cohort.mpi.Op.SUM);
            String place = "";
            for (String name : new String[] {"RANK", "SIZE", "LOCAL_RANK", "LOCAL_SIZE"}) {
              place += System.getenv("OMPI_COMM_WORLD_" + name);
            }
            System.out.println(sum[0] + " " + MPI.INFO_ENV.get("command") + " " + place);
          } else if (args[0].equals("spawn")) {
            String[] words = {"-Dgift=40", "-cp", "out", "Old", "a", "b"};
            Intercomm child = world.spawn("java", words, 1, MPI.INFO_NULL, 0, null);
            child.recv(sum, 1, MPI.INT, 0, 0);
            child.disconnect();
            System.out.println(sum[0]);
          } else {
            try {
              world.send(sum, 1, MPI.INT, 7, 0);
            } catch (MPIException e) {
              System.out.println("not fatal");
            }
          }
          MPI.Finalize();
        }
      }
      """;

  private static final String MPJ =
      """
      import mpi.*;

      public class Older {
        static int each;

        public static void main(String[] args) {
          String[] own = MPI.Init(args);
          MPI.Finalize();
          MPI.Init(args);
          MPI.Init(args);
          each++;
          if (MPI.COMM_WORLD.Rank() == 1 && args[3].equals("abort")) MPI.COMM_WORLD.Abort(9);
          if (MPI.COMM_WORLD.Rank() == 1 && args[3].equals("throw")) throw new Error("mine");
          MPI.COMM_WORLD.Barrier();
          System.out.println(args[0] + " " + MPI.COMM_WORLD.Rank() + " " + own[0] + " " + each);
          MPI.Finalize();
        }
      }
      """;

  @Test
  void anOpenMpiProgramCompilesRunsAndSpawns() throws Exception {
    write("Old.java", OPEN_MPI);
    cohort("mpijavac", "-d", "out", "Old.java").quietLines();
    assertThat(mpirun(2, "sum").quietLines()).containsExactlyInAnyOrder("3 Old 0202", "3 Old 1212");
    assertThat(mpirun(1, "spawn").quietLines()).containsExactly("42");
    assertThat(mpirun(1, "mistake").failure(6)).contains("MPI_ERR_RANK", "ERRORS_ARE_FATAL");
    assertThat(cohort("run", "-n", "1", "-cp", "out", "Old").failure(1))
        .contains("--api openmpi", "--api mpj");
  }

  @Test
  void anMpjProgramGetsItsArgumentsAndItsFailuresEndTheJob() throws Exception {
    write("Older.java", MPJ);
    assertThat(cohort("run", "-n", "1", "Older.java").failure(1))
        .contains("--api openmpi", "--api mpj");
    cohort("mpijavac", "--api", "mpj", "Older.java").quietLines();
    assertThat(cohort("mpjrun.sh", "-np", "2", "-dev", "multicore", "Older", "x").quietLines())
        .containsExactlyInAnyOrder("0 0 x 1", "1 1 x 1");
    assertThat(cohort("run", "--api", "mpj", "-n", "2", "Older", "abort").failure(9))
        .contains("Abort(9)");
    assertThat(cohort("mpjrun.sh", "-np", "2", "Older", "throw").failure(1)).contains("mine");
  }

  private Run mpirun(int ranks, String argument) throws Exception {
    return cohort(
        "mpirun",
        "-np",
        "" + ranks,
        "--mca",
        "btl_tcp_if_include",
        "lo",
        "java",
        "-cp",
        "out",
        "Old",
        argument);
  }
}
