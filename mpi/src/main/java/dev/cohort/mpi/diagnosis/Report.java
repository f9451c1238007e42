package dev.cohort.mpi.diagnosis;

import java.util.ArrayList;
import java.util.List;

/**
 * What one rank is doing.
 *
 * @param finalizing whether its program has ended
 * @param moves changes whenever a frame has come
 * @param balance frames put into sockets less those taken out, which over all ranks is those in
 *     flight
 * @param backlog whether frames wait for room or for a connection
 * @param lines empty unless details were asked for
 */
public record Report(
    State state, boolean finalizing, long moves, long balance, boolean backlog, List<Line> lines) {
  /** Whether the rank can do anything by itself. */
  public enum State {
    BUSY,
    /** A thread waits in MPI, and another may yet send or has not been looked at. */
    WAITING,
    BLOCKED
  }

  /**
   * A line of the picture.
   *
   * @param text has {@link #PEER} where the peer's number goes, so that ranks can be folded
   * @param peer the world rank that the line names, or NOBODY
   * @param waits whether it waits for that rank
   * @param call names one collective call alike on all its ranks, or is empty
   * @param made what this rank has made of that call
   */
  public record Line(String text, int peer, boolean waits, String call, String made) {
    public static final String PEER = "\uE000";
    public static final int NOBODY = -1;

    public Line(String text) {
      this(text, NOBODY, false, "", "");
    }

    /** Says, to the picture alone, that the rank lacks a peer's message in a collective call. */
    static Line lacking(int peer, String call) {
      return new Line("", peer, true, call, "");
    }

    /** Says likewise that the rank has finished a collective call. */
    static Line finished(String call, String made) {
      return new Line("", NOBODY, false, call, made);
    }

    boolean isShown() {
      return !text.isEmpty();
    }
  }

  /** Returns the text that {@link #parse} reads. Users' names cannot break its form. */
  public String encode() {
    var text = new StringBuilder().append(state).append('\t').append(moves).append('\t');
    text.append(balance).append('\t').append(backlog).append('\t').append(finalizing);
    for (Line line : lines) {
      text.append('\n').append(line.peer).append('\t').append(line.waits);
      for (String field : List.of(line.text, line.call, line.made)) {
        text.append('\t').append(printable(field));
      }
    }
    return text.toString();
  }

  static Report parse(String text) {
    String[] rows = text.split("\n", -1);
    List<Line> lines = new ArrayList<>();
    for (int i = 1; i < rows.length; i++) {
      String[] fields = rows[i].split("\t", -1);
      int peer = Integer.parseInt(fields[0]);
      lines.add(new Line(fields[2], peer, Boolean.parseBoolean(fields[1]), fields[3], fields[4]));
    }
    String[] head = rows[0].split("\t", -1);
    return new Report(
        State.valueOf(head[0]),
        Boolean.parseBoolean(head[4]),
        Long.parseLong(head[1]),
        Long.parseLong(head[2]),
        Boolean.parseBoolean(head[3]),
        lines);
  }

  /** Returns a user's name for something, with nothing in it that a terminal would obey. */
  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
