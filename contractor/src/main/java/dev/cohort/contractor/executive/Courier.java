package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.queue.Note;
import dev.cohort.contractor.queue.Port;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Request;
import dev.cohort.launcher.remote.Depot;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Carries notes over a line in their order, and a job's program ahead of the job. */
final class Courier implements Port, AutoCloseable {
  private static final int PIECE_BYTES = 1 << 20;

  private final Line line;
  private final Depot depot;
  private final ExecutorService sender =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

  Courier(Line line, Depot depot) {
    this.line = line;
    this.depot = depot;
  }

  Line line() {
    return line;
  }

  @Override
  public void send(Note note) {
    inTurn(
        () -> {
          if (note instanceof Note.Take take) {
            take.entry().order().work().items().forEach(this::stage);
          }
          line.send(note);
        });
  }

  /** Completes once the other end has answered all notes so far. */
  CompletableFuture<String> flush() {
    return CompletableFuture.completedFuture(new Request.Identify())
        .thenComposeAsync(line::call, this::inTurn);
  }

  @Override
  public synchronized void close() {
    sender.shutdown();
    line.close();
  }

  private synchronized void inTurn(Runnable task) {
    if (!sender.isShutdown()) {
      sender.execute(task);
    }
  }

  private void stage(Depot.Item item) {
    try {
      if (line.ask(new Request.Lacks(item))) {
        String transfer = UUID.randomUUID().toString();
        OutputStream pieces = new BufferedOutputStream(new Pieces(transfer, item), PIECE_BYTES);
        depot.write(item, pieces);
        pieces.flush();
        line.ask(new Request.Stage(transfer, item, new byte[0]));
      }
    } catch (IOException | ContractorException e) {
      // On a broken line the job does not arrive either. Else it fails there, for what it lacks.
      System.err.println(Instant.now() + " cannot send a program: " + e);
    }
  }

  private final class Pieces extends OutputStream {
    private final String transfer;
    private final Depot.Item item;

    Pieces(String transfer, Depot.Item item) {
      this.transfer = transfer;
      this.item = item;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0) {
        byte[] piece = Arrays.copyOfRange(bytes, offset, offset + length);
        line.ask(new Request.Stage(transfer, item, piece));
      }
    }
  }
}
