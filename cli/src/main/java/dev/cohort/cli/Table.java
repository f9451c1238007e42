package dev.cohort.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Rows of text in aligned columns. What users wrote cannot break a row, or steer the terminal. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  Table(String... headings) {
    rows.add(List.of(headings));
  }

  static String printable(String text) {
    return text.replace('\t', ' ').replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }

  /** Writes rising numbers as Linux lists processors: {@code 0-3,8}. */
  static String ranges(List<Integer> numbers) {
    StringJoiner ranges = new StringJoiner(",");
    for (int first = 0, last = 0; first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && numbers.get(last + 1) == numbers.get(last) + 1) {
        last++;
      }
      ranges.add(numbers.get(first) + (last == first ? "" : "-" + numbers.get(last)));
    }
    return ranges.toString();
  }

  static String clock(Instant start, Instant end) {
    Duration time = Duration.between(start, end).abs();
    return "%d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  void add(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> printable(cell.toString())).toList());
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column)).repeat(' ', widths[column] - row.get(column).length() + 2);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
