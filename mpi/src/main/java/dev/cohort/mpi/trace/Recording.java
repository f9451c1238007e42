package dev.cohort.mpi.trace;

import dev.cohort.mpi.trace.Layout.Label;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What a rank's {@link Recorder} has left behind. */
public final class Recording {
  private static final int PIECE_BYTES = 1 << 20;
  private static final List<String> UNNAMED_SITE = List.of("unknown", "REQUESTS", "", "");

  /** What the calls at a site add up to. */
  public record Totals(long calls, long nanos, long longest, long bytes) {}

  /** What has moved in one way between the rank and another. */
  public record Volume(long messages, long bytes) {}

  private record Key(Label kind, int index) {}

  private final Map<Key, List<String>> labels = new HashMap<>();
  private final long ended;
  private final LongBuffer words;

  /** Reads all the pieces that {@link #export} has given. */
  public Recording(List<byte[]> pieces) {
    readLabels(pieces.getFirst());
    List<byte[]> middle = pieces.subList(1, pieces.size() - 1);
    ByteBuffer all = ByteBuffer.allocate(middle.stream().mapToInt(piece -> piece.length).sum());
    middle.forEach(all::put);
    words = all.flip().order(ByteOrder.nativeOrder()).asLongBuffer();
    ended = ByteBuffer.wrap(pieces.getLast()).getLong();
  }

  /**
   * Hands over the files of a rank that has ended, if it has any, in pieces that may cross a
   * network. An empty one follows the last.
   *
   * @param ended when the job was over, on this host's clock
   */
  public static void export(Path folder, int rank, long ended, Consumer<byte[]> pieces)
      throws IOException {
    Path file = Layout.wordsIn(folder, rank);
    if (!Files.exists(file)) {
      return;
    }
    long left;
    try (InputStream in = new FileInputStream(file.toFile())) {
      byte[] bytes = in.readNBytes(Layout.lane(0) * Long.BYTES);
      LongBuffer head = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
      if (head.limit() < Layout.lane(0) || head.get(Layout.RANKS) == 0) {
        return;
      }
      long used = Math.min(head.get(Layout.COUNT), head.get(Layout.CAPACITY));
      left = (long) Layout.ring((int) head.get(Layout.RANKS), used) * Long.BYTES - bytes.length;
      pieces.accept(Files.readAllBytes(Layout.labelsIn(folder, rank)));
      pieces.accept(bytes);
      for (; left > 0; left -= PIECE_BYTES) {
        pieces.accept(in.readNBytes((int) Math.min(left, PIECE_BYTES)));
      }
    }
    pieces.accept(ByteBuffer.allocate(Long.BYTES).putLong(ended).array());
    pieces.accept(new byte[0]);
  }

  private void readLabels(byte[] bytes) {
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    try {
      while (in.available() > 0) {
        Label kind = Label.values()[in.readByte()];
        var key = new Key(kind, in.readShort());
        List<String> texts = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
          texts.add(in.readUTF());
        }
        labels.put(key, texts);
      }
    } catch (IOException | IndexOutOfBoundsException ignored) {
      // The folder was full, or the rank was killed amid a name.
    }
  }

  private String label(Label kind, int index) {
    return labels.getOrDefault(new Key(kind, index), List.of("")).getFirst();
  }

  public String host() {
    return label(Label.HOST, 0);
  }

  public String comm(int index) {
    return label(Label.COMM, index);
  }

  /** Returns the name of a lane's thread. */
  public String lane(int index) {
    return label(Label.LANE, index);
  }

  public Site site(int index) {
    List<String> texts = labels.getOrDefault(new Key(Label.SITE, index), UNNAMED_SITE);
    return new Site(texts.get(0), Activity.valueOf(texts.get(1)), texts.get(2), texts.get(3));
  }

  /** Returns the totals of the calls that have returned, by the indices of their sites. */
  public Map<Integer, Totals> totals() {
    Map<Integer, Totals> all = new HashMap<>();
    for (int site = 0; site < Layout.MOST_SITES; site++) {
      int at = Layout.totals(site);
      if (words.get(at) > 0) {
        all.put(
            site,
            new Totals(words.get(at), words.get(at + 1), words.get(at + 2), words.get(at + 3)));
      }
    }
    return all;
  }

  /** Returns the number of ranks in the job. */
  public int ranks() {
    return (int) words.get(Layout.RANKS);
  }

  public Volume traffic(int rank, Traffic kind) {
    int at = Layout.traffic(rank, kind);
    return new Volume(words.get(at), words.get(at + 1));
  }

  /** Returns the lowest rank on the same host. */
  public int leader() {
    return (int) words.get(Layout.LEADER);
  }

  /** Returns the host's clock, which only its leader knows. */
  public Clock clock() {
    int at = Layout.CLOCK;
    return new Clock(words.get(at), words.get(at + 1), words.get(at + 2));
  }

  public long began() {
    return words.get(Layout.BEGAN);
  }

  /** Returns when the job was over. */
  public long ended() {
    return ended;
  }

  /** Returns whether early entries have made way for later ones. */
  public boolean isCut() {
    return words.get(Layout.COUNT) >= words.get(Layout.CAPACITY);
  }

  /** Gives the entries, oldest first. A call's entry dates from its end. */
  public void forEach(Consumer<Entry> action) {
    long count = words.get(Layout.COUNT);
    long capacity = words.get(Layout.CAPACITY);
    // The rank may have been killed as it wrote over the oldest.
    for (long index = Math.max(0, count - capacity + 1); index < count; index++) {
      action.accept(Entry.at(words, Layout.ring(ranks(), index % capacity)));
    }
  }

  /** Returns the calls that never returned. */
  public List<Entry.Call> unfinished() {
    List<Entry.Call> calls = new ArrayList<>();
    for (int lane = 0; lane < Layout.MOST_LANES; lane++) {
      if (Entry.at(words, Layout.lane(lane)) instanceof Entry.Call call) {
        calls.add(call);
      }
    }
    return calls;
  }
}
