package dev.cohort.cli;

import dev.cohort.launcher.Launcher;
import dev.cohort.launcher.ProgressLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

/** {@code cohort bench}, which runs the benchmark as any other program is run. */
@Command(
    name = "bench",
    description = "Time messages and collectives.",
    customSynopsis = "cohort bench -n N [options] [JVM options] [CASE:BYTES...]",
    footerHeading = "%nCases, which all run at their usual sizes if none is named:%n",
    footer = {
      "  latency bandwidth bcast reduce allreduce allgather alltoall alltoallv",
      "    each also as NAME_touch, which writes and reads the payload",
      "  msgrate vector barrier polled iallreduce pallreduce halo dup",
      "  put get fetch_and_op accumulate filewrite barrier_group flags",
      "Only when named: threads hello idle cacheline"
    })
final class BenchCommand implements Callable<Integer> {
  /** It comes from cohort-bench, a run-time dependency. */
  private static final String BENCHMARK = "dev.cohort.bench.MpiBench";

  enum Buffers {
    ARRAYS,
    FLOATS,
    INTS,
    BYTES,
    SHARED
  }

  @Mixin private JobOptions job = new JobOptions();
  @Mixin private PartOptions part = new PartOptions();
  @Unmatched private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--buffers",
      paramLabel = "KIND",
      description =
          "The payloads: arrays of doubles (the default), of floats, ints or bytes, or shared memory: ${COMPLETION-CANDIDATES}.")
  private Buffers buffers = Buffers.ARRAYS;

  @Parameters(paramLabel = "CASE:BYTES", description = "What to time, such as latency:8.")
  private List<String> cases = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    List<String> options = new ArrayList<>(jvmOptions);
    options.addFirst("-Dcohort.bench.buffers=" + buffers.name().toLowerCase(Locale.ROOT));
    options.add("--add-modules=jdk.incubator.vector");
    if (ProgressLine.isOnTerminal()) {
      options.add("-Dcohort.bench.progress=" + ProgressLine.MARK);
    }
    options.addAll(job.jvmOptions());
    List<String> classPath = List.of(ClassPaths.entryOf(BENCHMARK));
    return Launcher.runInForeground(
        job.request(List.of(part.part(options, classPath, BENCHMARK, cases))));
  }
}
