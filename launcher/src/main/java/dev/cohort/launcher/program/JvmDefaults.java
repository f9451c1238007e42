package dev.cohort.launcher.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The options that a rank's JVM gets before the user's own, so that those win. */
final class JvmDefaults {
  private static final long MIB = 1 << 20;

  /** What a JVM needs beside its heap: code, classes, stacks and the collector's tables. */
  private static final long JVM_OVERHEAD = 64 * MIB;

  /** What it needs when it saves memory, as it does with a small heap. */
  private static final long LEAN_JVM_OVERHEAD = 56 * MIB;

  private static final long SMALL_HEAP = 16 * MIB;
  private static final long SMALLEST_HEAP = 8 * MIB;

  /** Above 32 GiB, references double in size. */
  private static final long LARGEST_HEAP = 31 * 1024 * MIB;

  private static final List<String> COLLECTORS =
      List.of("Serial", "Parallel", "G1", "Z", "Shenandoah", "Epsilon");

  private JvmDefaults() {}

  /** Returns the defaults for one of a host's ranks, given the options that the user chose. */
  static List<String> of(Resources host, int ranks, List<String> chosen) {
    int processors = Math.max(1, host.processors() / ranks);
    List<String> options = new ArrayList<>();
    options.add("--enable-native-access=ALL-UNNAMED");
    // This sizes the threads of the collector, the compiler and the common pool.
    if (!mentions(chosen, "-XX:ActiveProcessorCount")) {
      options.add("-XX:ActiveProcessorCount=" + processors);
    }
    if (!mentionsCollector(chosen)) {
      // G1's write barrier has a fence, which slows messaging.
      options.add(processors == 1 ? "-XX:+UseSerialGC" : "-XX:+UseParallelGC");
    }
    if (!mentions(chosen, "-XX:MaxRAM")) {
      // Unlike -Xmx, this limit gives way to a larger -Xms.
      options.add("-XX:MaxRAMPercentage=100");
      options.add("-XX:ErgoHeapSizeLimit=" + heap(host, ranks) / MIB + "m");
    }
    // Three times the usual: what a JVM runs only to start is then not compiled on the ranks'
    // cores.
    options.add("-XX:Tier3InvocationThreshold=600");
    options.add("-XX:Tier3MinInvocationThreshold=300");
    options.add("-XX:Tier3CompileThreshold=6000");
    // The JIT sometimes takes these for cold, and then each long copy allocates three wrappers.
    options.add("-XX:CompileCommand=quiet");
    options.add("-XX:CompileCommand=inline,jdk.internal.foreign.HeapMemorySegmentImpl*::*");
    // Likewise for a call's Buf and Status, which vanish only if the call is inlined.
    for (String type : List.of("Operations", "BlockingOperations", "Buf")) {
      options.add("-XX:CompileCommand=inline,dev.cohort.mpi." + type + "::*");
    }
    // And for the Status that MPJ Express's programs get from each wait, and mostly drop.
    options.add("-XX:CompileCommand=inline,mpi.Request::Wait");
    options.add("-XX:CompileCommand=inline,mpi.Status::of");
    if (heap(host, ranks) <= SMALL_HEAP) {
      // Memory is short. The ranks share the class archive's pages if they need not relocate it,
      // and do without huge pages, which round every area up.
      options.add("-XX:+UnlockDiagnosticVMOptions");
      options.add("-XX:ArchiveRelocationMode=0");
    } else if (hasHugePagesOnRequest() && !chosen.contains("-XX:-UseTransparentHugePages")) {
      options.add("-XX:+UseTransparentHugePages");
      // A thread's first allocation buffer would take a huge page. Collections adapt its size.
      options.add("-XX:TLABSize=64k");
    }
    // Ranks write to pipes, but their text is bound for wherever the launcher's goes.
    options.add("-Dstdout.encoding=" + System.getProperty("stdout.encoding"));
    options.add("-Dstderr.encoding=" + System.getProperty("stderr.encoding"));
    return options;
  }

  /** A quarter of the memory is left for shared memory, direct buffers and the system. */
  static long heap(Resources host, int ranks) {
    long forRanks = host.memory() / 4 * 3 - JVM_OVERHEAD;
    // A small heap may eat into that quarter.
    long atMost = (host.memory() - JVM_OVERHEAD) / ranks - LEAN_JVM_OVERHEAD;
    long least = Math.clamp(atMost, SMALLEST_HEAP, SMALL_HEAP);
    return Math.clamp(forRanks / ranks - JVM_OVERHEAD, least, LARGEST_HEAP);
  }

  /** Asking for them where Linux has none would print a warning. */
  private static boolean hasHugePagesOnRequest() {
    try {
      return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
          .contains("[madvise]");
    } catch (IOException notLinux) {
      return false;
    }
  }

  private static boolean mentionsCollector(List<String> chosen) {
    for (String collector : COLLECTORS) {
      if (chosen.contains("-XX:+Use" + collector + "GC")) {
        return true;
      }
    }
    return false;
  }

  private static boolean mentions(List<String> chosen, String prefix) {
    return chosen.stream().anyMatch(option -> option.startsWith(prefix));
  }
}
