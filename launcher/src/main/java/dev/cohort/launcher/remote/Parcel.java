package dev.cohort.launcher.remote;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a class path, packed for another host: each file's name, length and bytes, and then
 * an empty name. The digest of those bytes names it.
 */
final class Parcel {
  /** What a parcel holds. */
  enum Kind {
    /** A jar. */
    FILE,
    /** A whole folder. */
    FOLDER,
    /** The likely part of a folder that holds much else: see {@link Listing#pick}. */
    PICK
  }

  /**
   * What a host is told of a parcel.
   *
   * @param path where it comes from
   * @param kind what it holds
   * @param digest the digest of its contents
   * @param files how many files it has
   * @param bytes their total length
   */
  record Label(String path, Kind kind, String digest, int files, long bytes)
      implements Serializable {}

  private static final int BUFFER_BYTES = 1 << 16;

  private final Path root;
  private final List<Path> files;

  /** A working folder's files, such as the job's own log, may change while it is being sent. */
  private final byte @Nullable [] snapshot;

  private final Label label;

  Parcel(Path path, Kind kind) throws IOException {
    root = kind == Kind.FILE ? path.resolveSibling("") : path;
    files =
        switch (kind) {
          case FILE -> List.of(path);
          case FOLDER -> Listing.all(path);
          // In this order, an unpacked copy has the same digest.
          case PICK -> Listing.pick(path).stream().sorted().toList();
        };
    MessageDigest digest = newDigest();
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    OutputStream sink = kind == Kind.PICK ? kept : OutputStream.nullOutputStream();
    LongSummaryStatistics lengths =
        pack(new DataOutputStream(new DigestOutputStream(sink, digest)), kind == Kind.PICK);
    snapshot = kind == Kind.PICK ? kept.toByteArray() : null;
    label =
        new Label(
            path.toString(),
            kind,
            hex(digest.digest()),
            (int) lengths.getCount(),
            lengths.getSum());
  }

  Label label() {
    return label;
  }

  void writeTo(OutputStream out) throws IOException {
    if (snapshot != null) {
      out.write(snapshot);
    } else {
      var _ = pack(new DataOutputStream(out), false);
    }
  }

  /** Reads a parcel into an empty folder, and checks that it is what its label says. */
  static void unpack(InputStream from, Label label, Path folder) throws IOException {
    MessageDigest digest = newDigest();
    DataInputStream in = new DataInputStream(new DigestInputStream(from, digest));
    for (String name = in.readUTF(); !name.isEmpty(); name = in.readUTF()) {
      Path file = folder.resolve(name).normalize();
      if (!file.startsWith(folder)) {
        throw new IOException(label.path() + " has a file outside itself: " + name);
      }
      Files.createDirectories(file.resolveSibling(""));
      try (OutputStream out = Files.newOutputStream(file)) {
        copy(in, out, in.readLong(), label.path());
      }
    }
    if (!hex(digest.digest()).equals(label.digest())) {
      throw changed(label.path());
    }
  }

  static String digestOf(byte[] bytes) {
    return hex(newDigest().digest(bytes));
  }

  /** Returns a file's name within a folder, as a jar would have it. */
  static String nameIn(Path root, Path file) {
    return root.relativize(file).toString().replace(File.separatorChar, '/');
  }

  /** Writes the files, and returns their lengths. */
  private LongSummaryStatistics pack(DataOutputStream out, boolean mayChange) throws IOException {
    LongSummaryStatistics lengths = new LongSummaryStatistics();
    for (Path file : files) {
      if (mayChange) {
        packIfThere(out, file, lengths);
      } else {
        try (InputStream in = Files.newInputStream(file)) {
          long length = Files.size(file);
          out.writeUTF(nameIn(root, file));
          out.writeLong(length);
          copy(in, out, length, file.toString());
          lengths.accept(length);
        }
      }
    }
    out.writeUTF("");
    return lengths;
  }

  private void packIfThere(DataOutputStream out, Path file, LongSummaryStatistics lengths)
      throws IOException {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (IOException goneOrPrivate) {
      return;
    }
    out.writeUTF(nameIn(root, file));
    out.writeLong(bytes.length);
    out.write(bytes);
    lengths.accept(bytes.length);
  }

  private static void copy(InputStream in, OutputStream out, long length, String source)
      throws IOException {
    for (long left = length; left > 0; ) {
      byte[] bytes = in.readNBytes((int) Math.min(left, BUFFER_BYTES));
      if (bytes.length == 0) {
        throw changed(source);
      }
      out.write(bytes);
      left -= bytes.length;
    }
  }

  private static IOException changed(String source) {
    return new IOException(source + " changed while it was being sent");
  }

  private static String hex(byte[] digest) {
    return HexFormat.of().formatHex(digest, 0, 20);
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
