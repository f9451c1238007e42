package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Has the master print what the workers do, so that barriers and locks keep lines in order. */
final class Output {
  private final Post post;
  private final Queue<byte[]> unprinted = new ConcurrentLinkedQueue<>();

  Output(Post post) {
    this.post = post;
    post.handle(Kind.OUTPUT, letter -> unprinted.add(letter.body().getBytes()));
  }

  /** On a worker: takes over the standard output. */
  @SuppressWarnings("AnnotateFormatMethod") // They override the JDK's.
  void relay() {
    OutputStream toMaster =
        new OutputStream() {
          @Override
          public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int from, int count) {
            post.send(0, Kind.OUTPUT, new Out().putBytes(bytes, from, count));
          }
        };
    System.setOut(
        new PrintStream(toMaster, false, System.out.charset()) {
          @Override
          public PrintStream format(String format, @Nullable Object... arguments) {
            return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
          }

          // The text goes in one piece, so that no other node's comes into it.
          @Override
          public PrintStream format(Locale locale, String format, @Nullable Object... arguments) {
            print(String.format(locale, format, arguments));
            return this;
          }
        });
  }

  /** On the master: prints what has come. */
  void print() {
    if (!unprinted.isEmpty()) {
      printAll();
    }
  }

  /** Bytes leave the queue only once printed, so a thread that finds it empty may go on. */
  private synchronized void printAll() {
    for (byte[] bytes; (bytes = unprinted.peek()) != null; unprinted.remove()) {
      System.out.write(bytes, 0, bytes.length);
      System.out.flush();
    }
  }
}
