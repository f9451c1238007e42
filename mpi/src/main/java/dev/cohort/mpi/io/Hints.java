package dev.cohort.mpi.io;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A file's hints, with the three that steer collective calls checked and parsed. */
public final class Hints {
  private static final String BUFFERING = "collective_buffering";
  private static final String BUFFER_SIZE = "cb_buffer_size";
  private static final String NODES = "cb_nodes";
  private static final int LARGEST_BUFFER = 1 << 30;

  enum Buffering {
    NEVER,
    AUTOMATIC,
    ALWAYS
  }

  final Buffering buffering;
  final int bufferBytes;
  final int aggregators;

  private final Map<String, String> all;
  private final int ranks;

  private Hints(Map<String, String> hints, int ranks) {
    this.ranks = ranks;
    String wanted = hints.computeIfAbsent(BUFFERING, _ -> "automatic");
    buffering =
        switch (wanted) {
          case "false" -> Buffering.NEVER;
          case "automatic" -> Buffering.AUTOMATIC;
          case "true" -> Buffering.ALWAYS;
          default -> throw bad(BUFFERING, wanted, "true, false or automatic");
        };
    bufferBytes = number(hints, BUFFER_SIZE, 1 << 20, LARGEST_BUFFER);
    aggregators = number(hints, NODES, 64, ranks);
    all = Map.copyOf(hints);
  }

  /** Returns the defaults for some number of ranks. */
  public static Hints standard(int ranks) {
    return new Hints(new HashMap<>(), ranks);
  }

  /** Returns these with more, which replace those of the same key. */
  public Hints with(Map<String, String> more) {
    Map<String, String> merged = new HashMap<>(all);
    merged.putAll(more);
    return new Hints(merged, ranks);
  }

  /** Parses a hint, and puts the value that will be used in its place. */
  private static int number(Map<String, String> hints, String key, int usual, int most) {
    String text = hints.getOrDefault(key, Integer.toString(usual));
    if (!text.matches("0*[1-9]\\d{0,17}")) throw bad(key, text, "a positive number");
    int value = (int) Math.min(Long.parseLong(text), most);
    hints.put(key, Integer.toString(value));
    return value;
  }

  private static MpiException bad(String key, String value, String wanted) {
    return new MpiException(
        ErrorClass.INFO_VALUE, "the hint " + key + " must be " + wanted + ", not " + value);
  }

  public Map<String, String> all() {
    return all;
  }

  /** Returns a hash of the hints on which all ranks must agree. */
  public long fingerprint() {
    return List.of(buffering.ordinal(), aggregators).hashCode() * (1L << 32) + bufferBytes;
  }
}
