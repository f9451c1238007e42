package dev.cohort.bench;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints a CSV row for each {@code case[:bytes]} among its arguments, or for all cases. Three more
 * run only by name: {@code hello}, {@code idle} and {@code cacheline}.
 */
public final class MpiBench {
  private static final Duration IDLE = Duration.ofSeconds(3);

  private interface Row {
    void run() throws InterruptedException;
  }

  private final Comm world;
  private final Payload payload;
  private final Timer timer;
  private final List<Case> cases = new ArrayList<>();
  private @Nullable CacheLine cacheLine;

  private MpiBench(Comm world) {
    this.world = world;
    require(world.size() >= 2, "needs at least 2 ranks");
    payload = new Payload(world);
    timer = new Timer(world, payload);
    cases.addAll(new PointToPoint(world, payload).cases());
    cases.addAll(new Collectives(world, payload).cases());
    cases.add(new Halo(world, payload).asCase());
    if (Elements.SIZE == Double.BYTES) {
      cases.add(new FileWrite(world, payload).asCase());
      cases.addAll(new OneSided(world, payload).cases());
    }
    cases.addAll(new Flags(world).cases());
  }

  public static void main(String[] args) {
    Mpi.run(world -> new MpiBench(world).run(args));
  }

  private void run(String[] args) throws InterruptedException {
    List<Row> rows = new ArrayList<>();
    for (String wanted : args) {
      addRows(rows, wanted);
    }
    if (args.length == 0) {
      cases.stream()
          .map(Case::name)
          .filter(name -> !name.equals(PointToPoint.THREADS))
          .forEach(name -> addRows(rows, name));
    }
    print("case,bytes,ranks,value,unit");
    String mark = System.getProperty("cohort.bench.progress");
    for (int row = 0; row < rows.size(); row++) {
      if (mark != null && world.rank() == 0) {
        System.err.println(mark + "bench: timing row " + (row + 1) + " of " + rows.size());
      }
      rows.get(row).run();
    }
  }

  private void addRows(List<Row> rows, String wanted) {
    switch (wanted) {
      case "hello" -> rows.add(world::barrier);
      case "idle" -> rows.add(this::idle);
      case "cacheline" -> rows.add(this::cacheLine);
      default -> {
        String[] parts = wanted.split(":", 2);
        Case chosen = find(parts[0]);
        for (long bytes : parts.length == 1 ? chosen.sizes() : List.of(size(chosen, parts[1]))) {
          rows.add(() -> measure(chosen, bytes));
        }
      }
    }
  }

  private Case find(String name) {
    List<String> names = cases.stream().map(Case::name).toList();
    require(
        names.contains(name),
        "unknown case "
            + name
            + "; give "
            + String.join(", ", names)
            + ", hello, idle or cacheline");
    return cases.get(names.indexOf(name));
  }

  private long size(Case chosen, String text) {
    long most = (long) Payload.POOL * Elements.SIZE / chosen.blocks();
    long bytes = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    require(
        bytes >= 0 && bytes % Double.BYTES == 0 && bytes <= most,
        "the size of "
            + chosen.name()
            + " must be a multiple of 8 up to "
            + most
            + ", not "
            + text);
    return bytes;
  }

  private void measure(Case chosen, long bytes) {
    payload.reset((int) (bytes / Elements.SIZE));
    Runnable closer = chosen.opener().get();
    chosen.iteration().run();
    world.barrier();
    require(chosen.isRight().getAsBoolean(), chosen.name() + ":" + bytes + " gave wrong data");
    payload.touching = chosen.name().endsWith("_touch");
    double seconds = timer.secondsEach(chosen.iteration());
    closer.run();
    report(chosen.name(), bytes, chosen.metric().value(seconds, payload), chosen.metric().unit);
  }

  private void cacheLine() {
    if (cacheLine == null) {
      cacheLine = new CacheLine(world, timer);
    }
    report("cacheline", Long.BYTES, cacheLine.oneWaySeconds() * 1e6, "us");
  }

  /** Reports the processor time that a rank uses while it waits in a receive. */
  private void idle() throws InterruptedException {
    // A young JVM is still linking and compiling, which is no part of waiting.
    var _ = cpuTime();
    Thread.sleep(Duration.ofSeconds(1));
    world.barrier();
    Duration before = cpuTime();
    if (world.rank() == 1) {
      Thread.sleep(IDLE);
      world.send(Buf.empty(), 0, 1);
    } else if (world.rank() == 0) {
      world.receive(Buf.empty(), 1, 1);
    }
    report("idle", 0, cpuTime().minus(before).toNanos() / 1e9, "cpu_s");
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private void report(String name, long bytes, double value, String unit) {
    String digits = new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString();
    print(name + "," + bytes + "," + world.size() + "," + digits + "," + unit);
  }

  private void print(String line) {
    if (world.rank() == 0) {
      System.out.println(line);
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      world.abort(1, "bench: " + otherwise);
    }
  }
}
