package dev.cohort.mpi.trace;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.trace.Layout.Label;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a rank's {@link Layout files}, which are whole whenever the rank is killed. */
final class Logbook {
  /** What the ranks of a job keep between them, which bounds the launcher's memory and the page. */
  private static final int JOB_ENTRIES = 2_400_000;

  /** The ring takes its space in such steps, and always has one. */
  private static final int STEP = 1024;

  private static final int LONGEST_TEXT = 200;

  private final int ranks;
  private final Mapping words;
  private final DataOutputStream labels;
  private long reserved = STEP;

  Logbook(Path folder, int rank, int ranks, int ranksOnHost) throws IOException {
    this.ranks = ranks;
    // The job's own shared memory needs room too.
    long room = Files.getFileStore(folder).getUsableSpace() / 2 / ranksOnHost;
    long fitting = Math.min(JOB_ENTRIES / ranks, room / (Entry.WORDS * Long.BYTES));
    long capacity = Math.max(STEP, fitting / STEP * STEP);
    var file = new FileOutputStream(Layout.labelsIn(folder, rank).toFile());
    labels = new DataOutputStream(new BufferedOutputStream(file));
    words = new Mapping(Layout.wordsIn(folder, rank), bytes(Layout.ring(ranks, capacity)));
    words.reserve(position(0), bytes(Layout.ring(ranks, STEP)));
    set(Layout.CAPACITY, capacity);
  }

  private static long bytes(int words) {
    return (long) words * Long.BYTES;
  }

  private long position(int word) {
    return words.origin() + bytes(word);
  }

  long get(int word) {
    return words.get(position(word));
  }

  void set(int word, long value) {
    words.setRelease(position(word), value);
  }

  void add(int word, long value) {
    set(word, get(word) + value);
  }

  void set(int word, Entry entry) {
    long[] values = entry.words();
    for (int i = 0; i < values.length; i++) {
      set(word + i, values[i]);
    }
  }

  /** Adds an entry in place of the oldest, and returns its index. */
  long append(Entry entry) {
    long index = get(Layout.COUNT);
    if (index == reserved && index < get(Layout.CAPACITY)) {
      grow();
    }
    set(slot(index), entry);
    set(Layout.COUNT, index + 1);
    return index;
  }

  /** Changes an entry, and returns false if it has gone. */
  boolean replace(long index, Entry entry) {
    boolean kept = get(Layout.COUNT) - index < get(Layout.CAPACITY);
    if (kept) {
      set(slot(index), entry);
    }
    return kept;
  }

  private int slot(long index) {
    return Layout.ring(ranks, index % get(Layout.CAPACITY));
  }

  private void grow() {
    try {
      words.reserve(position(Layout.ring(ranks, reserved)), bytes(STEP * Entry.WORDS));
      reserved += STEP;
    } catch (IOException full) {
      set(Layout.CAPACITY, reserved);
    }
  }

  /** Names something. If there is no room for that, it goes unnamed. */
  void label(Label kind, int index, String... texts) {
    try {
      labels.writeByte(kind.ordinal());
      labels.writeShort(index);
      labels.writeByte(texts.length);
      for (String text : texts) {
        labels.writeUTF(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
      }
      labels.flush();
    } catch (IOException ignored) {
      // The job matters more than its picture.
    }
  }
}
