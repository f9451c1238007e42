package dev.cohort.mpi.control;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A file in which a rank notes the steps of its life, a byte each. The launcher reads it now and
 * then, and when the rank has gone. So a short job needs no socket, which costs a JVM 30 ms.
 */
public final class Logbook {
  /** A step of a rank's life. */
  public enum Entry {
    /** Its JVM is up. */
    STARTED,
    /** It has begun a run of MPI. */
    BEGUN,
    /** It has finished that run in good order. */
    FINISHED,
    /** It exits by its own choice; see {@link ExitNote}. */
    EXITING
  }

  private final File file;
  private long read;

  /** Names a rank's logbook. */
  public Logbook(Assignment rank) {
    file = rank.folder().resolve("log-" + rank.rank()).toFile();
  }

  /** Tells whether the rank has yet to note its start. */
  public boolean isEmpty() {
    return file.length() == 0;
  }

  /** Returns the entries that no earlier call has. */
  public List<Entry> takeNew() throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (file.length() > read) {
      try (var book = new FileInputStream(file)) {
        book.skipNBytes(read);
        for (byte entry : book.readAllBytes()) {
          entries.add(Entry.values()[entry]);
        }
      }
    }
    read += entries.size();
    return entries;
  }

  Pen open() throws IOException {
    return new Pen(new FileOutputStream(file));
  }

  /** The rank's end, which stays open for as long as its process lives. */
  record Pen(OutputStream book) {
    @SuppressWarnings("EnumOrdinal") // A job's ranks have the launcher's own classes.
    void note(Entry entry) throws IOException {
      book.write(entry.ordinal());
    }
  }
}
