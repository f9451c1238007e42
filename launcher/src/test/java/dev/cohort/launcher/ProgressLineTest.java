package dev.cohort.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final ByteArrayOutputStream terminal = new ByteArrayOutputStream();
  private final ProgressLine line = new ProgressLine(terminal, true);
  private final OutputStream output = line.sharedWith(terminal);

  /** Returns what a terminal shows, on which a carriage return goes back to write over a line. */
  private String screen() {
    StringBuilder screen = new StringBuilder();
    for (String written : terminal.toString(UTF_8).split("\n", -1)) {
      StringBuilder row = new StringBuilder();
      for (String pass : written.split("\r", -1)) {
        row.replace(0, pass.length(), pass);
      }
      screen.append(row.toString().stripTrailing()).append('|');
    }
    return screen.toString();
  }

  private void print(String text) throws IOException {
    output.write(text.getBytes(UTF_8));
  }

  @Test
  void itStaysBelowTheOutputAndLeavesNoTrace() throws IOException {
    line.show("a long text");
    line.show("short");
    assertThat(screen()).isEqualTo("short|");
    print("é\n");
    assertThat(screen()).isEqualTo("é|short|");
    line.show("");
    assertThat(screen()).isEqualTo("é||");
  }

  @Test
  void itLeavesAPromptAlone() throws IOException {
    print("name? ");
    line.show("busy");
    assertThat(screen()).isEqualTo("name?|");
    print("\n");
    assertThat(screen()).isEqualTo("name?|busy|");
  }

  @Test
  void aRanksMarkedLinesBecomeItsText() throws IOException {
    print(ProgressLine.MARK + "one\nrow\n[0] " + ProgressLine.MARK + "two\n");
    assertThat(screen()).isEqualTo("row|two|");
  }

  @Test
  void withoutATerminalThereIsNone() {
    var hidden = new ProgressLine(terminal, false);
    hidden.show("busy");
    assertThat(terminal.size()).isZero();
    assertThat(hidden.sharedWith(terminal)).isSameAs(terminal);
  }
}
