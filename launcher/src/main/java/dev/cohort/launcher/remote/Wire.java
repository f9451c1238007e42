package dev.cohort.launcher.remote;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * One connection between the launcher and an agent, which carries one-way calls, several streams
 * and heartbeats. Both ends run the same jar.
 *
 * <pre>kind (1) | channel (1) | length (4) | payload | newline</pre>
 *
 * <p>Srun holds output back until a newline. Sending a frame never waits, and neither does taking
 * one in, so a reader that is slow holds up its own stream and nothing else.
 */
final class Wire {
  /** The streams. Each runs in both directions. */
  enum Channel {
    DIALOGUE,
    INPUT,
    OUTPUT,
    ERROR
  }

  enum Kind {
    BEAT,
    CALL,
    DATA,
    TAKEN
  }

  private static final long BEAT_MILLIS = 1000;
  private static final int HEADER_BYTES = 6;
  private static final int LONGEST_FRAME = 1 << 28;
  private static final byte[] LAST = {};
  private static final ObjectInputFilter OUR_VALUES =
      ObjectInputFilter.Config.createFilter("dev.cohort.**;java.lang.*;java.util.*;!*");

  private final DataInputStream input;
  private final OutputStream output;
  private final BlockingQueue<byte[]> outgoing = new LinkedBlockingQueue<>();
  private final Map<Channel, Flow> flows = new EnumMap<>(Channel.class);
  private final CompletableFuture<String> lost = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Duration patience = Duration.ZERO;
  private volatile boolean heard;

  Wire(InputStream input, OutputStream output) {
    this.input = new DataInputStream(input);
    this.output = output;
    for (Channel channel : Channel.values()) {
      flows.put(channel, new Flow((kind, payload) -> send(kind, channel, payload)));
    }
  }

  /**
   * Starts to carry frames.
   *
   * @param callee gets the other end's calls, in their order; it must not wait
   * @param patience how long the other end may be silent before it counts as lost
   */
  <T> void open(Class<T> type, T callee, Duration patience) {
    setPatience(patience);
    Thread.Builder threads = Thread.ofPlatform().daemon().name("cohort-wire");
    threads.start(() -> read(type, callee));
    threads.start(this::write);
    threads.start(this::watch);
  }

  void setPatience(Duration patience) {
    this.patience = patience;
  }

  /** Returns an object whose calls go to the other end. */
  <T> T caller(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              try (ObjectOutputStream call = new ObjectOutputStream(bytes)) {
                call.writeUTF(method.getName());
                call.writeObject(arguments);
              }
              send(Kind.CALL, Channel.DIALOGUE, bytes.toByteArray());
              return null;
            }));
  }

  Flow flow(Channel channel) {
    return Objects.requireNonNull(flows.get(channel));
  }

  /** Completes when nothing more can come, with the cause unless the connection has just closed. */
  CompletableFuture<String> lost() {
    return lost;
  }

  /** Sends what is queued, and then ends the other end's input. */
  void close() {
    outgoing.add(LAST);
    closed.countDown();
  }

  /** Reads objects that the other end has written. */
  static ObjectInputStream objects(InputStream bytes) throws IOException {
    ObjectInputStream objects = new ObjectInputStream(bytes);
    objects.setObjectInputFilter(OUR_VALUES);
    return objects;
  }

  private void send(Kind kind, Channel channel, byte[] payload) {
    outgoing.add(frame(kind, channel, payload));
  }

  private static byte[] frame(Kind kind, Channel channel, byte[] payload) {
    return ByteBuffer.allocate(HEADER_BYTES + payload.length + 1)
        .put((byte) kind.ordinal())
        .put((byte) channel.ordinal())
        .putInt(payload.length)
        .put(payload)
        .put((byte) '\n')
        .array();
  }

  private void write() {
    byte[] beat = frame(Kind.BEAT, Channel.DIALOGUE, new byte[0]);
    try (output) {
      for (byte[] frame = beat;
          frame != LAST;
          frame = outgoing.poll(BEAT_MILLIS, TimeUnit.MILLISECONDS)) {
        output.write(frame == null ? beat : frame);
        output.flush();
      }
    } catch (IOException | InterruptedException ignored) {
      // The reader may have more to take in, and finds the loss after that.
    }
  }

  private <T> void read(Class<T> type, T callee) {
    try (input) {
      while (true) {
        Kind kind = Kind.values()[input.readByte()];
        Flow flow = flow(Channel.values()[input.readByte()]);
        byte[] payload = input.readNBytes(Objects.checkIndex(input.readInt(), LONGEST_FRAME));
        if (input.readByte() != '\n') {
          throw new IllegalArgumentException("a frame has no end");
        }
        heard = true;
        switch (kind) {
          case BEAT -> {}
          case CALL -> call(type, callee, payload);
          case DATA -> flow.arrived(payload);
          case TAKEN -> flow.taken();
        }
      }
    } catch (IOException e) {
      lose("");
    } catch (ReflectiveOperationException | RuntimeException e) {
      lose("its connection carries something else than Cohort's frames (" + e + ")");
    }
  }

  private static <T> void call(Class<T> type, T callee, byte[] payload)
      throws IOException, ReflectiveOperationException {
    ObjectInputStream call = objects(new ByteArrayInputStream(payload));
    String name = call.readUTF();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)) {
        method.invoke(callee, (Object[]) call.readObject());
      }
    }
  }

  /** Counts beats and not time, so that a pause of this JVM is not held against the other. */
  private void watch() {
    try {
      long missed = 0;
      while (!closed.await(BEAT_MILLIS, TimeUnit.MILLISECONDS)) {
        missed = heard ? 0 : missed + 1;
        heard = false;
        if (missed * BEAT_MILLIS > patience.toMillis()) {
          lose("it has been silent for " + patience.toSeconds() + " s");
        }
      }
    } catch (InterruptedException e) {
      lose("the launcher was interrupted");
    }
  }

  private void lose(String cause) {
    lost.complete(cause);
    flows.values().forEach(Flow::lost);
    close();
  }
}
