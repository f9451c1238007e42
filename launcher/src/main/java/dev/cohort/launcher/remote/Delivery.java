package dev.cohort.launcher.remote;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** Sends a job's parcels to the hosts that lack them, and tells how far that has come in all. */
final class Delivery {
  private static final long MEGABYTE = 1_000_000;

  private final Consumer<String> progress;
  private int hosts;
  private long total;
  private long sent;

  Delivery(Consumer<String> progress) {
    this.progress = progress;
  }

  /** Serves one host, while other threads serve the others. */
  void send(List<Parcel> parcels, OutputStream host) throws IOException {
    count(1, parcels.stream().mapToLong(parcel -> parcel.label().bytes()).sum(), 0);
    OutputStream counted =
        new FilterOutputStream(host) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            host.write(bytes, offset, length);
            count(0, 0, length);
          }
        };
    try {
      for (Parcel parcel : parcels) {
        parcel.writeTo(counted);
      }
    } finally {
      count(-1, 0, 0);
    }
  }

  private synchronized void count(int moreHosts, long moreTotal, long moreSent) {
    hosts += moreHosts;
    total += moreTotal;
    sent += moreSent;
    // The files' names are sent too.
    long done = Math.min(sent, total) / MEGABYTE;
    progress.accept(
        hosts == 0 || total < MEGABYTE
            ? ""
            : "cohort: copying to other hosts, " + done + " of " + total / MEGABYTE + " MB");
  }
}
