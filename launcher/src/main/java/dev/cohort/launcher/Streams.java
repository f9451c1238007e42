package dev.cohort.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a job reads and writes.
 *
 * @param sharesInput whether rank 0 has a standard input, or an empty one
 * @param out takes the ranks' standard output
 * @param err takes the ranks' standard error; if it is {@code out}, the two never share a line
 * @param in that input, unless it is this process's own
 */
public record Streams(
    boolean sharesInput, OutputStream out, OutputStream err, @Nullable InputStream in) {
  /** Makes streams whose input, if there is any, is this process's own. */
  public Streams(boolean sharesInput, OutputStream out, OutputStream err) {
    this(sharesInput, out, err, null);
  }

  /** Returns this process's own streams. Unlike {@code System.out}, they report a closed pipe. */
  static Streams standard(boolean sharesInput) {
    OutputStream out = open(FileDescriptor.out);
    return new Streams(sharesInput, out, errorJoinsOutput() ? out : open(FileDescriptor.err));
  }

  private static OutputStream open(FileDescriptor stream) {
    return ProgressLine.standard().sharedWith(new FileOutputStream(stream));
  }

  /** Tells whether both go to one place, as on a terminal or after {@code 2>&1}. */
  private static boolean errorJoinsOutput() {
    try {
      return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    } catch (IOException notUnix) {
      return false;
    }
  }
}
