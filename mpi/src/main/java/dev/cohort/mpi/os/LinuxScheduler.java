package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Linux is slow to move threads that keep yielding, so this has such a thread move itself. */
final class LinuxScheduler implements Scheduler {
  /** Room for 1024 processors. A system with more refuses to fill it, and then no thread moves. */
  private static final int MASK_BYTES = 128;

  private static final int LOAD_BYTES = 64;

  private final MemorySegment number = Arena.ofAuto().allocate(JAVA_INT);
  private final MemorySegment mask = Arena.ofAuto().allocate(MASK_BYTES, Long.BYTES);

  @Override
  public int processor() {
    long result = Linux.syscall(Linux.SYSTEM_CALLS.getcpu(), number.address(), 0, 0, 0);
    return result == 0 ? number.get(JAVA_INT, 0) : -1;
  }

  @Override
  public void leaveIfOverfull(int sharers, int crowd) {
    long bytes = affinity(Linux.SYSTEM_CALLS.getAffinity());
    int processors = 0;
    for (int at = 0; at < bytes; at += Long.BYTES) {
      processors += Long.bitCount(mask.get(JAVA_LONG, at));
    }
    // A sleeping rank would be counted in vain. Beside a busy thread, a yield costs a time slice.
    if (processors > 1 && sharers > Math.ceilDiv(crowd, processors) && running() == crowd) {
      leave(processor());
    }
  }

  private void leave(int processor) {
    if (processor >= 0) {
      long allowed = mask.getAtIndex(JAVA_LONG, processor / Long.SIZE);
      mask.setAtIndex(JAVA_LONG, processor / Long.SIZE, allowed & ~(1L << processor % Long.SIZE));
      affinity(Linux.SYSTEM_CALLS.setAffinity());
      mask.setAtIndex(JAVA_LONG, processor / Long.SIZE, allowed);
      affinity(Linux.SYSTEM_CALLS.setAffinity());
    }
  }

  private long affinity(long call) {
    return Linux.syscall(call, 0, MASK_BYTES, mask.address(), 0);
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
