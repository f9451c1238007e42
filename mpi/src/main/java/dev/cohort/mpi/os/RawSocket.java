package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Linux's {@code send} and {@code recv} on a channel's socket. They reach a Java array where it
 * lies, which a channel would copy first. The collector waits meanwhile, so they never block. The
 * channel must not be closed during a call, nor before one.
 */
public final class RawSocket {
  /** What {@link #receive} returns when nothing more will come. The channel tells why. */
  public static final int ENDED = -1;

  /** Bounds the time for which a call holds up the collector to about a millisecond. */
  private static final long MOST_BYTES = 4 << 20;

  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_MORE = 0x8000;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_CONGESTION = 13;
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;

  private static final ClassValue<MethodHandle> SEND = transfer("send");
  private static final ClassValue<MethodHandle> RECEIVE = transfer("recv");
  private static final MethodHandle OWN_NAME = name("getsockname");
  private static final MethodHandle PEER_NAME = name("getpeername");

  private final int descriptor;

  private RawSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /** The JDK hides a channel's descriptor, but only one has the same two addresses. */
  static @Nullable RawSocket of(SocketChannel channel) throws IOException {
    String[] open = new File("/proc/self/fd").list();
    for (int i = 0; open != null && i < open.length; i++) {
      int descriptor = Integer.parseInt(open[i]);
      if (channel.getLocalAddress().equals(address(OWN_NAME, descriptor))
          && channel.getRemoteAddress().equals(address(PEER_NAME, descriptor))) {
        return new RawSocket(descriptor);
      }
    }
    return null;
  }

  /**
   * Picks the plainest congestion control, for a socket that crosses no network. The system's
   * choice may spread packets out in time, which there only costs speed. A refusal does no harm.
   */
  public void stopPacing() {
    var name = MemorySegment.ofArray("reno".getBytes(US_ASCII));
    var type = FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT);
    try {
      Linux.link("setsockopt", type, Linker.Option.critical(true))
          .invokeExact(descriptor, IPPROTO_TCP, TCP_CONGESTION, name, (int) name.byteSize());
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  /**
   * Sends what fits of a checked range of a segment or an array of numbers, and returns how much
   * that was. A failure counts as no room, and shows again in the channel.
   *
   * @param more whether more follows soon, so that a packet that is not full should wait for it
   */
  public int send(Object from, long at, int bytes, boolean more) {
    return Math.max(call(SEND, from, at, bytes, more ? MSG_MORE : 0), 0);
  }

  /** Receives what has come, likewise. Returns how much, or {@link #ENDED}. */
  public int receive(Object into, long at, int bytes) {
    int count = call(RECEIVE, into, at, bytes, 0);
    return count == 0 ? ENDED : Math.max(count, 0);
  }

  private int call(ClassValue<MethodHandle> calls, Object storage, long at, int bytes, int flags) {
    try {
      MethodHandle call = calls.get(storage.getClass());
      long most = Math.min(bytes, MOST_BYTES);
      int allFlags = flags | MSG_DONTWAIT | MSG_NOSIGNAL;
      return (int) (long) call.invokeExact(descriptor, storage, at, most, allFlags);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  private static @Nullable SocketAddress address(MethodHandle name, int descriptor)
      throws IOException {
    byte[] bytes = new byte[128];
    var length = MemorySegment.ofArray(new int[] {bytes.length});
    try {
      if ((int) name.invokeExact(descriptor, MemorySegment.ofArray(bytes), length) != 0) {
        return null;
      }
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
    int family = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getChar(0);
    if (family != AF_INET && family != AF_INET6) {
      return null;
    }
    byte[] host =
        family == AF_INET ? Arrays.copyOfRange(bytes, 4, 8) : Arrays.copyOfRange(bytes, 8, 24);
    return new InetSocketAddress(InetAddress.getByAddress(host), ByteBuffer.wrap(bytes).getChar(2));
  }

  private static ClassValue<MethodHandle> transfer(String function) {
    var type = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
    return new StorageCall(Linux.link(function, type, Linker.Option.critical(true)));
  }

  private static MethodHandle name(String function) {
    var type = FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
    return Linux.link(function, type, Linker.Option.critical(true));
  }
}
