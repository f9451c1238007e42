package dev.cohort.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line at the foot of a terminal, which is rewritten in place and gives way to other output.
 */
public final class ProgressLine {
  /** A rank's line of standard error that begins so is shown here, and not printed. */
  public static final String MARK = "cohort-progress: ";

  /** A line that wraps could not be erased. */
  private static final int LONGEST = 60;

  private static final ProgressLine STANDARD = new ProgressLine(System.err, isOnTerminal());

  private final OutputStream terminal;
  private final boolean visible;
  private String text = "";
  private int drawn;
  private boolean lineIsOpen;

  ProgressLine(OutputStream terminal, boolean visible) {
    this.terminal = terminal;
    this.visible = visible;
  }

  /** Returns the line on standard error, which shows nothing unless that is a terminal. */
  public static ProgressLine standard() {
    return STANDARD;
  }

  /** Java cannot tell whether standard error is a terminal, so the {@code cohort} script does. */
  public static boolean isOnTerminal() {
    return Boolean.getBoolean("cohort.terminal");
  }

  /** Replaces the text. An empty one removes the line. */
  public synchronized void show(String news) {
    if (visible && !news.equals(text)) {
      text = news;
      redraw(text);
    }
  }

  /** Returns a stream, to this terminal or elsewhere, whose text never shares a line with this. */
  OutputStream sharedWith(OutputStream stream) {
    return visible ? new Sharing(stream) : stream;
  }

  private void redraw(String line) {
    String shown = lineIsOpen ? "" : line.substring(0, Math.min(line.length(), LONGEST));
    String erasure = drawn == 0 ? "" : "\r" + " ".repeat(drawn) + "\r";
    drawn = shown.length();
    try {
      terminal.write((erasure + shown).getBytes(ISO_8859_1));
      terminal.flush();
    } catch (IOException ignored) {
      // The job's own output finds that the terminal has gone.
    }
  }

  private final class Sharing extends OutputStream {
    /** With {@code --tag-output}, the rank comes first. */
    private static final Pattern NEWS = Pattern.compile("(?md)^(?:\\[\\d+] )?" + MARK + "(.*)\n");

    private final OutputStream stream;

    Sharing(OutputStream stream) {
      this.stream = stream;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      String written = new String(bytes, offset, length, ISO_8859_1);
      synchronized (ProgressLine.this) {
        if (written.contains(MARK)) {
          Matcher news = NEWS.matcher(written);
          while (news.find()) {
            text = news.group(1).strip();
          }
          written = news.replaceAll("");
        }
        redraw("");
        if (!written.isEmpty()) {
          stream.write(written.getBytes(ISO_8859_1));
          stream.flush();
          lineIsOpen = !written.endsWith("\n");
        }
        redraw(text);
      }
    }
  }
}
