package dev.cohort.mpi.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Reads and writes at offsets, from any threads at once. Of the JDK's classes that can, only the
 * asynchronous channel stays open when a thread is interrupted. Its tasks run on the caller here.
 */
record Channel(AsynchronousFileChannel file) implements Closeable {
  static Channel open(Path path, Set<? extends OpenOption> options) throws IOException {
    return new Channel(AsynchronousFileChannel.open(path, options, new OnCaller()));
  }

  /** Fills a buffer, unless the file ends first, and returns how many bytes it has read. */
  int read(ByteBuffer into, long offset) throws IOException {
    int done = 0;
    while (into.hasRemaining()) {
      int bytes = await(file.read(into, offset + done));
      if (bytes < 0) break;
      done += bytes;
    }
    return done;
  }

  void write(ByteBuffer from, long offset) throws IOException {
    while (from.hasRemaining()) offset += await(file.write(from, offset));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Only on Windows is there anything to wait for. */
  private static int await(Future<Integer> result) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      if (interrupted) Thread.currentThread().interrupt();
    }
  }

  private static final class OnCaller extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
