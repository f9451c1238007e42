package dev.cohort.omp.source;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Changes to a text, whose ranges nest. Of two edits of one range, the later is the outer. No edit
 * adds a line, so stack traces and debuggers point into the original.
 */
public final class Edits {
  private record Edit(int start, int end, int age, String before, boolean keeps, String after) {}

  private final String text;
  private final NavigableSet<Edit> edits =
      new TreeSet<>(
          Comparator.comparingInt(Edit::start)
              .thenComparingInt(edit -> -edit.end)
              .thenComparingInt(edit -> -edit.age));

  Edits(String text) {
    this.text = text;
  }

  /** Puts text around a range. */
  public void wrap(int start, int end, String before, String after) {
    edits.add(new Edit(start, end, edits.size(), before, true, after));
  }

  /** Replaces a range and the edits in it, by text that may quote parts of it. */
  public void replace(int start, int end, String replacement) {
    int lost = lineBreaks(text.substring(start, end)) - lineBreaks(replacement);
    edits.add(new Edit(start, end, edits.size(), replacement, false, "\n".repeat(lost)));
  }

  /** Replaces a range, and returns its edited text, which the caller must put somewhere. */
  public String cut(int start, int end, String replacement) {
    String taken = render(start, end);
    edits.add(new Edit(start, end, edits.size(), replacement, false, ""));
    return taken;
  }

  /** Tells whether there are none. */
  public boolean isEmpty() {
    return edits.isEmpty();
  }

  /** Returns a range with the edits in it. */
  public String render(int start, int end) {
    StringBuilder out = new StringBuilder();
    render(new Edit(start, end, Integer.MAX_VALUE, "", true, ""), out);
    return out.toString();
  }

  private void render(Edit outer, StringBuilder out) {
    out.append(outer.before);
    if (outer.keeps) {
      int at = outer.start;
      Edit inner = edits.higher(outer);
      while (inner != null && inner.start < outer.end) {
        out.append(text, at, inner.start);
        render(inner, out);
        at = inner.end;
        inner = edits.ceiling(new Edit(at, Integer.MAX_VALUE, 0, "", true, ""));
      }
      out.append(text, at, outer.end);
    }
    out.append(outer.after);
  }

  private static int lineBreaks(String part) {
    return (int) (part + " ").lines().count() - 1;
  }
}
