package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Linux is slow to move threads that keep yielding, so this has such a thread move itself. */
final class LinuxScheduler implements Scheduler {
  private static final int LOAD_BYTES = 64;

  @Override
  public int processor() {
    MemorySegment number = Linux.scratch();
    long result = Linux.syscall(Linux.SYSTEM_CALLS.getcpu(), number.address(), 0, 0, 0);
    return result == 0 ? number.get(JAVA_INT, 0) : -1;
  }

  @Override
  public void leaveIfOverfull(int sharers, int crowd) {
    int here = processor();
    MemorySegment mask = Linux.scratch();
    long bytes = affinity(Linux.SYSTEM_CALLS.getAffinity(), mask);
    int processors = 0;
    for (int at = 0; at < bytes; at += Long.BYTES) {
      processors += Long.bitCount(mask.get(JAVA_LONG, at));
    }
    // A sleeping rank would be counted in vain. Beside a busy thread, a yield costs a time slice.
    if (here >= 0
        && processors > 1
        && sharers > Math.ceilDiv(crowd, processors)
        && running() == crowd) {
      leave(here, mask);
    }
  }

  private static void leave(int processor, MemorySegment mask) {
    long allowed = mask.getAtIndex(JAVA_LONG, processor / Long.SIZE);
    mask.setAtIndex(JAVA_LONG, processor / Long.SIZE, allowed & ~(1L << processor % Long.SIZE));
    affinity(Linux.SYSTEM_CALLS.setAffinity(), mask);
    mask.setAtIndex(JAVA_LONG, processor / Long.SIZE, allowed);
    affinity(Linux.SYSTEM_CALLS.setAffinity(), mask);
  }

  private static long affinity(long call, MemorySegment mask) {
    return Linux.syscall(call, 0, mask.byteSize(), mask.address(), 0);
  }

  /** The file's fourth word is "running/all", of the whole system's threads. */
  private static int running() {
    try (var file = new FileInputStream("/proc/loadavg")) {
      String load = new String(file.readNBytes(LOAD_BYTES), US_ASCII);
      int slash = load.indexOf('/');
      return Integer.parseInt(load, load.lastIndexOf(' ', slash) + 1, slash, 10);
    } catch (IOException | IndexOutOfBoundsException | NumberFormatException hidden) {
      return -1;
    }
  }
}
