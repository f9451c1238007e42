package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Lookout;
import dev.cohort.mpi.transport.Transport;

/** Shared memory with another job. This passes its doorbell on to the rank's own. */
final class Annex extends Lookout {
  private static final long SLEEP_NANOS = 1_000_000_000;

  final Transport transport;
  private final long grownUp = System.nanoTime() + Doorbell.YOUTH_NANOS;

  Annex(Transport transport, Doorbell own) {
    super(own);
    this.transport = transport;
    transport.doorbell().listen();
  }

  /** Nothing that came before is missed, since the rank polls after each return of true. */
  @Override
  protected boolean awaitTraffic() {
    Doorbell bell = transport.doorbell();
    long youth = grownUp - System.nanoTime();
    if (youth > 0) {
      bell.doze(youth);
    } else {
      bell.sleep(SLEEP_NANOS);
    }
    if (!bell.hasRung()) {
      return false;
    }
    bell.listen();
    return true;
  }

  @Override
  protected void interruptWait() {
    transport.doorbell().ring();
  }

  @Override
  public void close() {
    super.close();
    transport.close();
  }
}
