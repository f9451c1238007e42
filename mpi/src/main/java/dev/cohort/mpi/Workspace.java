package dev.cohort.mpi;

import org.jspecify.annotations.Nullable;

/** What one thread's calls use again and again, so that blocking ones allocate nothing. */
final class Workspace {
  private static final int MOST_SPARE = 256;

  /** Few, since each may hold much scratch space. */
  private static final int MOST_SPARE_COLLECTINGS = 2;

  final Sending sending = new Sending();
  final Receiving receiving = new Receiving();
  final Exchanging exchanging = new Exchanging(sending, receiving);
  final Probing probing = new Probing();
  final Collecting collecting = new Collecting();

  final Spares<PlainReceive> plainReceives = new Spares<>(MOST_SPARE);
  private final Spares<Sending> spareSendings = new Spares<>(MOST_SPARE);
  private final Spares<Receiving> spareReceivings = new Spares<>(MOST_SPARE);
  private final Spares<Collecting> spareCollectings = new Spares<>(MOST_SPARE_COLLECTINGS);

  private final int[] anInt = new int[1];
  private final long[] aLong = new long[1];
  private final double[] aDouble = new double[1];

  private @Nullable Accessing accessing;

  Accessing accessing() {
    if (accessing == null) {
      accessing = new Accessing();
    }
    return accessing;
  }

  Sending spareSending() {
    Sending spare = spareSendings.take();
    return spare == null ? new Sending() : spare;
  }

  Receiving spareReceiving() {
    Receiving spare = spareReceivings.take();
    return spare == null ? new Receiving() : spare;
  }

  Collecting spareCollecting() {
    Collecting spare = spareCollectings.take();
    return spare == null ? new Collecting() : spare;
  }

  /** Keeps a finished request's transfer, which is in the cache, as new memory would not be. */
  void recycle(Transfer transfer) {
    if (transfer instanceof PlainReceive spare) {
      plainReceives.keep(spare);
    } else if (transfer instanceof Receiving spare) {
      spareReceivings.keep(spare);
    } else if (transfer instanceof Sending spare) {
      spareSendings.keep(spare);
    } else if (transfer instanceof Collecting spare) {
      spareCollectings.keep(spare);
    }
  }

  int[] holding(int value) {
    anInt[0] = value;
    return anInt;
  }

  long[] holding(long value) {
    aLong[0] = value;
    return aLong;
  }

  double[] holding(double value) {
    aDouble[0] = value;
    return aDouble;
  }
}
