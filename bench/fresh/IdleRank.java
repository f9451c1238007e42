import dev.cohort.mpi.Mpi;

/** Like {@link IdleJvm}, but rank 0 sleeps while the other waits for it in a barrier. */
public final class IdleRank {
  public static void main(String[] args) {
    Mpi.run(
        world -> {
          world.barrier();
          if (world.rank() == 0) {
            Thread.sleep(IdleJvm.MILLIS);
          }
          world.barrier();
          IdleJvm.printMemory();
        });
  }
}
