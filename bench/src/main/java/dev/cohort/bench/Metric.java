package dev.cohort.bench;

/** What a row reports. */
enum Metric {
  PER_CALL("us"),
  HALF_TRIP("us"),
  WINDOW_BYTES("MB/s"),
  SLOT_BYTES("MB/s"),
  CALL_BYTES("MB/s"),
  MESSAGE_RATE("Mmsg/s"),
  PER_THREAD_MESSAGE("us");

  final String unit;

  Metric(String unit) {
    this.unit = unit;
  }

  double value(double seconds, Payload payload) {
    double megabytes = payload.count * 1e-6 * Elements.SIZE;
    return switch (this) {
      case PER_CALL -> seconds * 1e6;
      case PER_THREAD_MESSAGE -> seconds / (4 * PointToPoint.THREAD_TRIPS) * 1e6;
      case HALF_TRIP -> seconds / 2 * 1e6;
      case WINDOW_BYTES -> Payload.WINDOW * megabytes / seconds;
      case SLOT_BYTES -> payload.slots() * megabytes / seconds;
      case CALL_BYTES -> megabytes / seconds;
      case MESSAGE_RATE -> Payload.WINDOW / seconds / 1e6;
    };
  }
}
