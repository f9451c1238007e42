package dev.cohort.omp.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes programs that are free of races by construction. Its five ways of naming an array always
 * name five different ones, and between two barriers only one of them is written.
 *
 * <p>In a template, {@code W} is the array to write, and each {@code R} one to read. {@code K} is a
 * small number, {@code E} an expression of {@code i}, and {@code S} a schedule.
 */
final class Generator {
  private static final String SUPPORT =
      """
      import dev.cohort.omp.*;
      import java.nio.LongBuffer;
      import java.util.*;
      import java.util.function.*;

      class Cell {
        long value;
        double real;
        Cell next;
        long[] data;
        Cell(long value, int length) { this.value = value; data = new long[length]; }
        long at(int i) { return data[i % data.length] + value; }
      }

      record Pair(long first, long[] rest) {}

      enum Kind { ONE, TWO { @Override long of(long x) { return x * 3; } }; long of(long x) { return x; } }

      class Help {
        static long get(long[] a, int i) { return a[i]; }
        static void put(long[] a, int i, long v) { a[i] = v; }
        static void add(long[] a, int i, long v) { long old = a[i]; a[i] = old + v; }
        static long[] made(int n, long seed) {
          long[] a = new long[n];
          for (int i = 0; i < n; i++) a[i] = seed * 31 + i;
          return a;
        }
        static void copy(long[] to, long[] from) {
          //omp for
          for (int i = 0; i < to.length; i++) to[i] = from[i] + 1;
        }
        static void scale(long[] to, long[] from) {
          //omp parallel for
          for (int i = 0; i < to.length; i++) to[i] = from[i] * 3;
        }
        static long hash(long h, long[] a) {
          for (long x : a) h = h * 31 + x;
          return h;
        }
      }
      """;

  @SuppressWarnings("InlineFormatString") // It belongs beside the other templates.
  private static final String PROGRAM =
      """
      class P%1$d {
        static long[] shared;
        static long count, most;
        static long[] own;
        //omp threadprivate(own)

        static long run() {
          int n = %2$d;
          long[] a = Help.made(n, 1), b = Help.made(n, 2);
          shared = Help.made(n, 3);
          Cell box = new Cell(0, n);
          long[][] rows = {Help.made(n, 4)};
          int[] ints = new int[n], order = new int[n];
          for (int i = 0; i < n; i++) order[i] = (int) (i * 7919L %% n);
          double[] reals = new double[n];
          byte[] bytes = new byte[n];
          boolean[] flags = new boolean[n];
          long[][] grid = new long[9][];
          for (int i = 0; i < 9; i++) grid[i] = Help.made(1 + i * i * 11, i);
          Cell[] cells = new Cell[12];
          for (int i = 0; i < 12; i++) cells[i] = new Cell(i, 1 + i * 9);
          Pair[] pairs = new Pair[5];
          long[] bins = new long[7];
          List<Long> list = new ArrayList<>(List.of(5L, 6L, 7L));
          Map<Kind, long[]> map = new HashMap<>(Map.of(Kind.TWO, Help.made(700, 9)));
          LongUnaryOperator twice = x -> x * 2 + n;
          OmpLock lock = new OmpLock();
          long sum = 0, last = 0, h = 0;
          count = most = 0;
          %3$s
          for (long[] each : new long[][] {a, b, shared, box.data, rows[0], bins}) h = Help.hash(h, each);
          for (long[] row : grid) h = Help.hash(h, row);
          for (Cell cell : cells) for (Cell c = cell; c != null; c = c.next) h = Help.hash(h + c.value, c.data);
          for (Pair pair : pairs) if (pair != null) h = Help.hash(h + pair.first(), pair.rest());
          h += Arrays.hashCode(ints) + Arrays.hashCode(reals) + Arrays.hashCode(bytes) + Arrays.hashCode(flags);
          return h + sum * 3 + last * 5 + count * 7 + most * 11 + box.value + (long) box.real;
        }
      }
      """;

  private static final List<String> READS =
      List.of(
          "R[i]",
          "R[i]",
          "R[n - 1 - i]",
          "R[(i + K * 97) % n]",
          "R[order[i]]",
          "R[i / 2]",
          "R[Math.max(0, i - K)]",
          "R[Math.min(n - 1, i + 1)]",
          "R[0]",
          "Help.get(R, i)",
          "twice.applyAsLong(R[i])",
          "list.get(i % list.size())",
          "map.get(Kind.TWO)[i % 700]",
          "Kind.values()[i & 1].of(i)",
          "(i % 3 == 0 ? R : R)[i]",
          "K");

  /** What reads the other variables, and so suits only loops that write one of the five. */
  private static final List<String> OTHER_READS =
      List.of(
          "ints[n - 1 - i]",
          "(long) reals[i]",
          "bytes[order[i]]",
          "(flags[i] ? 1 : 0)",
          "sum",
          "count",
          "box.value",
          "grid[i % 9][i % grid[i % 9].length]",
          "cells[i % 12].at(i)",
          "bins[i % 7]");

  /** Shared loops: clauses, then the loop. {@code F} is an expression that may read anything. */
  private static final List<String> LOOPS =
      List.of(
          "S|for (int i = 0; i < n; i++) W[i] = F;",
          "|for (int i = 0; i < n; i++) W[i] += F;",
          "|for (int i = 1; i < n - 1; i++) W[i] = R[i - 1] + R[i + 1];",
          "S|for (int i = n - 1; i >= 0; i--) W[n - 1 - i] = F;",
          "S|for (int i = K; i < n; i += 3) W[i] ^= F;",
          "S|for (int i = 0; i < n; i++) W[order[i]] = F;",
          "S|for (int i = 0; i < n; i++) if (i % 211 == K) W[i] = F;",
          "S|for (int i = 0; i < n; i++) Help.put(W, i, F);",
          "S|for (int i = 0; i < n; i++) { long[] alias = W; long old = alias[i]; alias[i] = F; if (i % 5 > 0) W[i] = old; }",
          "S|for (int i = 0; i < n / 10; i++) for (int j = 0; j < 10; j++) W[i * 10 + j] = R[j * (n / 10) + i];",
          "collapse(2) S|for (int j = 0; j < 4; j++) for (int i = 0; i < n / 4; i++) W[i * 4 + j] = F;",
          "S|for (int i = 0; i < n / 8; i++) { int j = 8 * i; do { W[j] = R[j] + i; } while (++j % 8 != 0); }",
          "S|for (int i = 0; i < n; i++) try { W[i] = R[i + K * 9]; } catch (IndexOutOfBoundsException e) { W[i] = -1; }",
          "S|for (int i = 0; i < 5; i++) Arrays.fill(W, i * n / 5, (i + 1) * n / 5, F);",
          "S|for (int i = 0; i < 5; i++) System.arraycopy(R, (4 - i) * (n / 5), W, i * (n / 5), n / 5);",
          "S|for (int i = 0; i < 5; i++) Arrays.sort(W, i * n / 5, (i + 1) * n / 5);",
          "S|for (int i = 0; i < 5; i++) W[i * n / 5] = R.clone()[n - 1 - i] + Arrays.copyOfRange(R, i, n)[n / 2];",
          "S|for (int i = 0; i < 5; i++) W[i] = Arrays.stream(R).map(x -> x + 1).sum() + Optional.of(R).map(Arrays::hashCode).get();",
          "S|for (int i = 0; i < n; i++) ints[i] += (int) (E);",
          "S|for (int i = 0; i < n; i++) { reals[i] = (E) % 1000; bytes[i] = (byte) (E); flags[n - 1 - i] ^= i % K == 0; }",
          "S|for (int i = 0; i < 9; i++) for (int j = 0; j < grid[i].length; j++) grid[i][j] += E;",
          "S|for (int i = 0; i < 9; i++) if (i % 2 == 0) grid[i] = Help.made(1 + i * K * 20, E);",
          "S|for (long[] row : grid) row[row.length / 2] += R[row.length % n];",
          "S|for (int i = 0; i < 12; i++) { cells[i].value += E; cells[i].data[i * 9] = E; }",
          "S|for (int i = 0; i < 12; i++) { Cell c = new Cell(E, 1 + i * 9); c.next = cells[i]; c.data[i] = i; cells[i] = c; }",
          "S|for (int i = 0; i < 5; i++) pairs[i] = new Pair(E, i == 0 ? R : Help.made(i * 40, i));",
          "S reduction(+:sum) reduction(max:most)|for (int i = 0; i < n; i++) { sum += E; most = Math.max(most, E); }",
          "S reduction(+:bins)|for (int i = 0; i < n; i++) bins[i % 7] += E;",
          "S reduction(^:ints)|for (int i = 0; i < n; i++) ints[i / 3] ^= (int) (E);",
          "S lastprivate(last)|for (int i = 0; i < n; i++) { last = E; W[i] = last; }",
          "S|for (int i = 0; i < n; i++) {\n//omp atomic\ncount += E;\n}",
          "S|for (int i = 0; i < n; i++) {\n//omp atomic\nW[order[i] / K] += F;\n}",
          "S|for (int i = 0; i < n; i++) { long v = E;\n//omp critical\n{ sum -= v; if (v > most) most = v; box.value ^= v; box.real += i; }\n}",
          "S|for (int i = 0; i < 40; i++) { long v = (E) | 1;\n//omp critical(bins)\nfor (int k = 0; k < 7; k++) bins[k] *= v;\n}",
          "S|for (int i = 0; i < 30; i++) {\n//omp critical\nHelp.add(W, i * 331 % n / K, F);\n}",
          "S|for (int i = 0; i < 30; i++) {\n//omp critical\ncount += i;\nif (i % 13 == K) {\n//omp critical\n{ long old = count; count = old + 2; W[n - 1] += i; }\n}\n}",
          "S|for (int i = 0; i < 30; i++) {\n//omp atomic\nW[i % 3 * (n / 3)] += i;\nif (i % 7 == K) {\nlock.set(); Help.add(W, 1, i); lock.unset();\n}\n}",
          "S|for (int i = 0; i < 30; i++) { W[i * (n / 31)] = E; lock.set(); Help.add(W, n - 1, i); box.value += i; lock.unset(); }",
          "ordered S|for (int i = 1; i < 25; i++) {\n//omp ordered\n{ W[i * (n / 25)] = W[(i - 1) * (n / 25)] * 31 + E; count = count * 31 + i; }\n}");

  /** What one thread does, in sequential code or in a single. */
  private static final List<String> STEPS =
      List.of(
          "{ long[] t = W; W = V; V = t; }",
          "{ long[] t = W; W = V; V = t; }",
          "W = Help.made(n, R[n / 2]);",
          "W = R.clone();",
          "h = Help.hash(h, R);",
          "W[n / K - 1] += R[n - 1] + sum;",
          "Arrays.fill(W, n / 3, n / 2, K);",
          "for (int i = 0; i < n; i += K * 50) W[i] = F;",
          "h += Arrays.deepHashCode(grid) + Arrays.toString(R).length();",
          "{ long[] from = R; Arrays.setAll(W, i -> from[i] + i); }",
          "{ Cell t = cells[K]; cells[K] = new Cell(t.value, t.data.length); cells[K].next = t; }");

  private static final List<String> SEQUENTIAL =
      List.of(
          "list.add(R[K]);",
          "map.put(Kind.TWO, Help.made(700, R[K]));",
          "Help.scale(W, R);",
          "{ LongBuffer view = LongBuffer.wrap(W); Help.scale(W, R); view.put(n - 1, view.get(n / 2)); }");

  private static final List<String> IN_REGION =
      List.of(
          "Help.copy(W, R);",
          "//omp master\n{ W[n - 1] = R[n - 1]; count++; }\n//omp barrier",
          "//omp sections\n{\n//omp section\nArrays.fill(W, 0, n / 2, R[1]);\n//omp section\nW[n - 1] = Help.hash(0, R);\n//omp section\ncount += R[n / 2];\n}",
          "//omp for nowait\nfor (int i = 0; i < n; i++) W[i] = E;\n//omp for S\nfor (int i = 0; i < n; i++) ints[i] += (int) (E);",
          "{ long mine = 0;\n//omp single copyprivate(mine)\nmine = R[K];\n//omp for\nfor (int i = 0; i < n; i++) W[i] += mine;\n}",
          "own = R;\n//omp for S\nfor (int i = 0; i < n; i++) W[i] = own[n - 1 - i];",
          "//omp single\nfor (int k = 0; k < 4; k++) {\n//omp task\nfor (int i = k; i < n; i += 4) W[i] = E;\n}");

  private static final List<String> SCHEDULES =
      List.of(
          "",
          "",
          "",
          "schedule(static, 1)",
          "schedule(static, 100)",
          "schedule(dynamic, 37)",
          "schedule(guided)");

  private static final Pattern HOLE = Pattern.compile("\\b[WVRKEFS]\\b");

  private final Random random;
  private final List<String> arrays =
      new ArrayList<>(List.of("a", "b", "shared", "box.data", "rows[0]"));

  private Generator(long seed) {
    random = new Random(seed);
  }

  /** Returns a class Generated, whose main takes team sizes and prints each program's results. */
  static String programs(int firstSeed, int count) {
    StringBuilder text = new StringBuilder(SUPPORT);
    StringBuilder calls = new StringBuilder();
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      text.append(new Generator(seed * 0x9E3779B97F4A7C15L).program(seed));
      calls.append("System.out.println(\"P%1$d \" + P%1$d.run());\n".formatted(seed));
    }
    return text
        + """
        class Generated {
          public static void main(String[] sizes) {
            for (String size : sizes) {
              Omp.setNumThreads(Integer.parseInt(size));
              %s
              System.gc();
            }
          }
        }
        """
            .formatted(calls);
  }

  private String program(int seed) {
    int length = pick(List.of(64, 65, 512, 700, 1025, 2000, 4096));
    return PROGRAM.formatted(seed, length, some(5, this::sequential));
  }

  private String sequential() {
    return switch (random.nextInt(9)) {
      case 0, 1 -> fill(pick(STEPS));
      case 2 -> fill(pick(SEQUENTIAL));
      case 3, 4 -> loop("parallel for");
      case 5, 6 ->
          repeated(() -> random.nextInt(3) == 0 ? fill(pick(STEPS)) : loop("parallel for"));
      default -> "//omp parallel\n{\n" + repeated(this::inRegion) + "}";
    };
  }

  /** Homes move, and pages are sent unasked, only where a program repeats itself. */
  private String repeated(Supplier<String> part) {
    return "for (int round = 0; round < %d; round++) {\n%s}\n"
        .formatted(1 + random.nextInt(6), some(1 + random.nextInt(4), part));
  }

  private String inRegion() {
    return switch (random.nextInt(6)) {
      case 0 -> "//omp single\n" + fill(pick(STEPS));
      case 1 -> fill(pick(IN_REGION));
      default -> loop("for");
    };
  }

  private String loop(String directive) {
    return fill("//omp " + directive + " " + pick(LOOPS).replaceFirst("\\|", "\n"));
  }

  private String some(int count, Supplier<String> part) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(part.get()).append('\n');
    }
    return text.toString();
  }

  private String fill(String template) {
    Collections.shuffle(arrays, random);
    return expand(template, String.valueOf(1 + random.nextInt(6)));
  }

  private String expand(String template, String number) {
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group()) {
                      case "W" -> arrays.get(0);
                      case "V" -> arrays.get(1);
                      case "R" -> arrays.get(1 + random.nextInt(4));
                      case "K" -> number;
                      case "S" -> pick(SCHEDULES);
                      case "E" -> expand(pick(READS) + " + " + pick(READS), number);
                      default -> expand(pick(READS) + " + " + pick(OTHER_READS), number);
                    }));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
