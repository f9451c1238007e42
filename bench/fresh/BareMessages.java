import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The floor of the first messages: two JVMs pass a number through one word of a mapped file. */
public final class BareMessages {
  /** Takes the file, the rank and the number of messages. */
  public static void main(String[] args) throws IOException {
    int rank = Integer.parseInt(args[1]);
    int messages = Integer.parseInt(args[2]);
    try (var file = new RandomAccessFile(args[0], "rw")) {
      ByteBuffer word = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
      pingPong(word, rank, 0, 2);
      long start = System.nanoTime();
      pingPong(word, rank, 2, 2 + messages);
      Stopwatch.report(rank, start, word.getLong(0) == 2 + messages);
    }
  }

  private static void pingPong(ByteBuffer word, int rank, int from, int to) {
    for (int i = from; i < to; i++) {
      if (i % 2 == rank) {
        word.putLong(0, i + 1);
      } else {
        while (read(word) <= i) {
          Thread.onSpinWait();
        }
      }
    }
  }

  private static long read(ByteBuffer word) {
    VarHandle.acquireFence();
    return word.getLong(0);
  }
}
