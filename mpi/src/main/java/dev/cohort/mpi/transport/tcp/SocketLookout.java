package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Lookout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.BiConsumer;

/** Watches a rank's sockets while no thread polls them, and their guards all the time. */
final class SocketLookout extends Lookout {
  private record Guarded(Connection connection) {}

  private final Selector selector = Selector.open();
  private final BiConsumer<Connection, IOException> onDeath;
  private volatile boolean selecting;
  private boolean traffic;

  SocketLookout(Doorbell doorbell, BiConsumer<Connection, IOException> onDeath) throws IOException {
    super(doorbell);
    this.onDeath = onDeath;
  }

  void add(SocketChannel channel, FrameWriter writer) throws IOException {
    channel.register(selector, SelectionKey.OP_READ, writer);
    refresh();
  }

  void addGuard(SocketChannel guard, Connection connection) throws IOException {
    guard
        .configureBlocking(false)
        .register(selector, SelectionKey.OP_READ, new Guarded(connection));
    refresh();
  }

  /** Takes note that a socket was added or closed, or that a writer has stalled. */
  void refresh() {
    if (selecting) {
      selector.wakeup();
    }
  }

  @Override
  protected boolean awaitTraffic() {
    selecting = true;
    for (SelectionKey key : selector.keys()) {
      if (key.attachment() instanceof FrameWriter writer) {
        try {
          key.interestOps(SelectionKey.OP_READ | (writer.stalled ? SelectionKey.OP_WRITE : 0));
        } catch (CancelledKeyException ignored) {
          // It was closed, so there is nothing to wait for.
        }
      }
    }
    traffic = false;
    try {
      if (!isClosed()) {
        selector.select(this::onReady);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    selecting = false;
    return traffic;
  }

  @Override
  protected void glance() {
    try {
      selector.selectNow(this::onReady);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void onReady(SelectionKey key) {
    if (key.attachment() instanceof Guarded(Connection connection)) {
      var guard = (SocketChannel) key.channel();
      try {
        if (guard.read(ByteBuffer.allocate(1)) == 0) {
          return;
        }
      } catch (IOException e) {
        if (guard.isOpen()) {
          onDeath.accept(connection, e);
        }
      }
      Sockets.close(guard);
    } else {
      traffic = true;
    }
  }

  @Override
  protected void interruptWait() {
    selector.wakeup();
  }

  @Override
  public void close() {
    super.close();
    Sockets.closeAll(selector);
  }
}
