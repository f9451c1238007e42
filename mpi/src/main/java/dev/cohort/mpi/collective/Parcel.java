package dev.cohort.mpi.collective;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * A block on its way through other ranks, with the {@link CallStamp} that its message would have. A
 * bundle of parcels has each one's four numbers and then its data, in whole words.
 */
record Parcel(int source, int destination, int signature, MemorySegment data) {
  private static final ValueLayout.OfInt NUMBER = JAVA_INT.withOrder(LITTLE_ENDIAN);
  private static final int LABEL_BYTES = 4 * Integer.BYTES;

  /** Returns memory for some bytes. */
  static MemorySegment room(long bytes) {
    return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
        .asSlice(0, bytes);
  }

  static MemorySegment bundle(List<Parcel> parcels) {
    long bytes = 0;
    for (Parcel parcel : parcels) {
      bytes += parcel.bundledBytes();
    }
    MemorySegment bundle = room(bytes);
    long at = 0;
    for (Parcel parcel : parcels) {
      bundle.set(NUMBER, at, parcel.source);
      bundle.set(NUMBER, at + 4, parcel.destination);
      bundle.set(NUMBER, at + 8, parcel.signature);
      bundle.set(NUMBER, at + 12, (int) parcel.data.byteSize());
      MemorySegment.copy(parcel.data, 0, bundle, at + LABEL_BYTES, parcel.data.byteSize());
      at += parcel.bundledBytes();
    }
    return bundle;
  }

  static void unbundle(MemorySegment bundle, List<Parcel> into) {
    for (long at = 0; at < bundle.byteSize(); at += into.getLast().bundledBytes()) {
      MemorySegment data = bundle.asSlice(at + LABEL_BYTES, bundle.get(NUMBER, at + 12));
      into.add(
          new Parcel(
              bundle.get(NUMBER, at),
              bundle.get(NUMBER, at + 4),
              bundle.get(NUMBER, at + 8),
              data));
    }
  }

  private long bundledBytes() {
    return LABEL_BYTES + Math.ceilDiv(data.byteSize(), Long.BYTES) * Long.BYTES;
  }
}
