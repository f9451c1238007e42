package dev.cohort.bench;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints a rank's mean memory after a barrier, in MiB: resident, and its proportional share. */
public final class Footprint {
  private Footprint() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          world.barrier();
          long resident = world.allReduce(kibibytes("Rss:"), Op.SUM) / world.size() / 1024;
          long share = world.allReduce(kibibytes("Pss:"), Op.SUM) / world.size() / 1024;
          if (world.rank() == 0) {
            IO.println(resident + " " + share);
          }
        });
  }

  private static long kibibytes(String field) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/smaps_rollup"))) {
      if (line.startsWith(field)) {
        return Long.parseLong(line.substring(field.length(), line.lastIndexOf(' ')).strip());
      }
    }
    throw new IOException("Linux reports no " + field);
  }
}
