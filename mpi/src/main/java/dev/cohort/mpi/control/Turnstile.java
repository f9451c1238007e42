package dev.cohort.mpi.control;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;

/** A barrier for the processes of one host: each adds a byte to a file, and watches it grow. */
final class Turnstile {
  private final File file;
  private final int parties;
  private long passed;

  Turnstile(File file, int parties) {
    this.file = file;
    this.parties = parties;
  }

  /** Waits until all parties have come as often as this one. An interrupt only stays set. */
  void pass() throws IOException {
    try (var tally = new FileOutputStream(file, true)) {
      tally.write(0);
    }
    passed += parties;
    try (var pauses = new Pauses(Pauses.SHORTEST_NANOS)) {
      while (file.length() < passed) {
        pauses.take();
      }
    }
  }
}
