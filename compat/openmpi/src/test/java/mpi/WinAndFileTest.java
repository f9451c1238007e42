package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cohort.junit.MpiTest;
import java.nio.IntBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class WinAndFileTest {
  @TempDir static Path folder;

  @MpiTest(ranks = 2)
  void anArrayIsAWindow(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    int other = 1 - comm.getRank();
    double[] memory = new double[5];
    var win = new Win(MPI.slice(memory, 1), 4, 2, MPI.INFO_NULL, comm);
    win.fence(0);
    win.put(new double[] {comm.getRank() + 1}, 1, MPI.DOUBLE, other, 1, 1, MPI.DOUBLE);
    win.fence(MPI.MODE_NOSUCCEED);
    assertThat(memory).containsExactly(0, 0, 0, other + 1, 0);
    assertThat(win.getAttr(MPI.WIN_DISP_UNIT)).isEqualTo(16);
    win.free();
  }

  @MpiTest(ranks = 3)
  void atomicsWorkOnADirectBuffer(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    IntBuffer counter = MPI.newIntBuffer(1);
    var win = new Win(counter, 1, 1, MPI.INFO_NULL, comm);
    int[] ticket = new int[1];
    win.lock(MPI.LOCK_SHARED, 0, 0);
    win.fetchAndOp(new int[] {1}, ticket, MPI.INT, 0, 0, MPI.SUM);
    win.unlock(0);
    int[] tickets = new int[3];
    comm.allGather(ticket, 1, MPI.INT, tickets, 1, MPI.INT);
    assertThat(tickets).containsExactlyInAnyOrder(0, 1, 2);
    win.free();
  }

  @MpiTest(ranks = 2)
  void ranksShareAFileThroughViews(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    String name = folder.resolve("data").toString();
    assertThat(
            catchThrowableOfType(MPIException.class, () -> new File(comm, name, MPI.MODE_RDONLY))
                .getErrorClass())
        .isEqualTo(MPI.ERR_NO_SUCH_FILE);

    var file = new File(comm, name, MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    file.setView(4L * comm.getRank(), MPI.INT, Datatype.createResized(MPI.INT, 0, 8), "external32");
    file.iWriteAll(new int[] {comm.getRank(), 5}, 2, MPI.INT).waitFor();
    file.sync();
    file.setView(0, MPI.BYTE, MPI.BYTE, "native");
    byte[] all = new byte[20];
    file.readAtAllBegin(0, all, 20, MPI.BYTE);
    assertThat(file.readAtAllEnd(all).getCount(MPI.INT)).isEqualTo(4);
    assertThat(all).startsWith(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0, 5);
    file.close();
  }
}
