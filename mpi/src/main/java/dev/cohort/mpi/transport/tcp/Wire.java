package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.os.Os;
import dev.cohort.mpi.os.RawSocket;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A connected socket that never blocks. */
final class Wire {
  /** From this size on, a payload's own system call costs less than copying it. */
  static final int SHORTEST_UNCOPIED = 32 << 10;

  final SocketChannel channel;
  private @Nullable RawSocket raw;
  private boolean sought;

  Wire(SocketChannel channel) {
    this.channel = channel;
  }

  /** Returns the way around the buffers, if there is one. The first call may take a while. */
  @Nullable RawSocket raw() {
    if (!sought) {
      sought = true;
      try {
        raw = Os.CURRENT.rawSocket(channel);
        if (raw != null && channel.socket().getInetAddress().isLoopbackAddress()) {
          raw.stopPacing();
        }
      } catch (IOException ignored) {
        // The channel's next use reports it.
      }
    }
    return raw;
  }
}
