package dev.cohort.mpi.os;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;

/** Who made the processor, as far as that changes what is fastest. It never changes a result. */
public final class Vendor {
  /** Whether Linux says that it is AMD. */
  public static final boolean IS_AMD = isAmd();

  private Vendor() {}

  /** Some kernels take 10 ms to open /proc/cpuinfo. */
  private static boolean isAmd() {
    try (var alias = new FileInputStream("/sys/devices/system/cpu/modalias")) {
      return new String(alias.readNBytes(32), US_ASCII).contains("x86,ven0002");
    } catch (IOException notLinux) {
      return false;
    }
  }
}
