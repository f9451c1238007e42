package dev.cohort.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/** A line on a socket. It reads nothing ahead, so the socket can serve its owner afterwards. */
public final class SocketLine implements Line {
  /** It changes with what an {@link Introduction} says. */
  private static final byte[] MARK = "Cohort1".getBytes(UTF_8);

  private static final int LONGEST = 1 << 28;

  private final Socket socket;
  private final boolean listens;
  private final boolean owned;

  private SocketLine(Socket socket, boolean listens, boolean owned) {
    this.socket = socket;
    this.listens = listens;
    this.owned = owned;
  }

  /** Takes over a socket. */
  static SocketLine owning(Socket socket, boolean listens) {
    return new SocketLine(socket, listens, true);
  }

  /** Borrows a socket whose two ends are alike, and so draw lots for their parts. */
  public static SocketLine borrowing(Socket socket) throws IOException {
    String lot = UUID.randomUUID().toString();
    write(socket, lot);
    String theirs = read(socket);
    if (lot.equals(theirs)) {
      throw new ProtocolException("the other end only echoes");
    }
    return new SocketLine(socket, lot.compareTo(theirs) < 0, false);
  }

  @Override
  public boolean listens() {
    return listens;
  }

  /** The two take turns, since both texts may be longer than a socket holds. */
  @Override
  public String swap(String mine) throws IOException {
    if (!listens) {
      write(socket, mine);
    }
    String theirs = read(socket);
    if (listens) {
      write(socket, mine);
    }
    return theirs;
  }

  private static void write(Socket socket, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    var whole = ByteBuffer.allocate(MARK.length + Integer.BYTES + bytes.length);
    socket.getOutputStream().write(whole.put(MARK).putInt(bytes.length).put(bytes).array());
  }

  private static String read(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    try {
      byte[] mark = new byte[MARK.length];
      in.readFully(mark);
      int length = Arrays.equals(mark, MARK) ? in.readInt() : -1;
      if (length < 0 || length > LONGEST) {
        throw new ProtocolException("the other end is not this version of Cohort");
      }
      byte[] bytes = new byte[length];
      in.readFully(bytes);
      return new String(bytes, UTF_8);
    } catch (EOFException e) {
      throw new IOException("it has hung up", e);
    }
  }

  @Override
  public void close() {
    try {
      if (owned) {
        socket.close();
      }
    } catch (IOException ignored) {
      // Its descriptor is released all the same.
    }
  }
}
