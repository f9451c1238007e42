package dev.cohort.contractor.wire;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.queue.Note;
import dev.cohort.contractor.queue.Port;
import dev.cohort.launcher.LaunchException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A connection that carries notes in order, and any number of requests at once, both ways. */
public final class Line implements Port {
  /** What stands behind one end. */
  public interface Listener {
    /** Takes something that needs no answer, on the thread that reads. */
    default void hear(Line line, Object note) {}

    /** Returns an answer or a future of one, on a thread of its own. */
    default Object serve(Request<?> request) throws IOException, InterruptedException {
      throw new ContractorException("nothing here serves that request");
    }
  }

  /** What a frame holds. */
  public enum Kind {
    NOTE,
    REQUEST,
    ANSWER,
    REFUSAL,
    UNREACHABLE
  }

  record Frame(Kind kind, long number, Object body) {}

  /** "Coh", and the version of the requests and notes. */
  private static final int PROTOCOL = 0x436f6802;

  private static final byte[] LAST = {};

  private final DataInputStream in;
  private final DataOutputStream out;
  private final BlockingQueue<byte[]> outgoing = new LinkedBlockingQueue<>();
  private final Map<Long, CompletableFuture<Object>> calls = new ConcurrentHashMap<>();
  private final AtomicLong numbers = new AtomicLong();
  private final AtomicInteger serving = new AtomicInteger();
  private final CountDownLatch written = new CountDownLatch(1);
  private volatile @Nullable Exception end;

  /** Makes a line, which carries nothing before {@link #run}. */
  public Line(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new DataOutputStream(new BufferedOutputStream(out));
  }

  /** Makes a line on a socket, which it closes in the end. */
  public static Line on(SocketChannel socket) {
    return new Line(Channels.newInputStream(socket), Channels.newOutputStream(socket));
  }

  /** Makes a line on a socket, and runs it in the background. */
  public static Line calling(SocketChannel socket) {
    Line line = on(socket);
    Threads.start(() -> line.run(new Listener() {}));
    return line;
  }

  /** Carries frames until the connection ends. */
  public void run(Listener listener) {
    Threads.start(this::write);
    try {
      if (in.readInt() != PROTOCOL) {
        throw new ContractorException(
            "the executive belongs to another version of Cohort: stop it with that version");
      }
      while (true) {
        take(Codec.decode(Frame.class, Codec.readBytes(in)), listener);
      }
    } catch (IOException | ContractorException e) {
      end = e;
    } finally {
      Exception cause = end == null ? new EOFException() : end;
      end = cause;
      close();
      calls.values().forEach(call -> call.completeExceptionally(cause));
    }
  }

  @Override
  public void send(Note note) {
    tell(note);
  }

  /** Sends a record that needs no answer. */
  public void tell(Object note) {
    queue(Kind.NOTE, 0, note);
  }

  /** Sends a request. The future fails with an {@link IOException} if the connection ends first. */
  @SuppressWarnings("unchecked") // Each request declares its answer's type.
  public <R> CompletableFuture<R> call(Request<R> request) {
    CompletableFuture<Object> answer = new CompletableFuture<>();
    long number = numbers.incrementAndGet();
    calls.put(number, answer);
    queue(Kind.REQUEST, number, request);
    Exception cause = end;
    if (cause != null) {
      answer.completeExceptionally(cause);
    }
    return (CompletableFuture<R>) answer;
  }

  /** Sends a request, and waits for its answer. */
  public <R> R ask(Request<R> request) throws IOException {
    try {
      return call(request).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof ContractorException refusal) {
        throw (ContractorException) refusal.fillInStackTrace();
      }
      throw new IOException("the connection closed", e.getCause());
    }
  }

  /** Tells whether the connection is over. */
  public boolean hasEnded() {
    return end != null;
  }

  /** Tells whether a request from the other end is being served. */
  public boolean isServing() {
    return serving.get() > 0;
  }

  /** Sends what is queued, and then hangs up. */
  public void close() {
    outgoing.add(LAST);
  }

  /** Closes the line, and gives what is queued a moment to leave. */
  public void drain() {
    close();
    try {
      boolean _ = written.await(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void take(Frame frame, Listener listener) {
    if (frame.kind == Kind.NOTE) {
      listener.hear(this, frame.body);
    } else if (frame.kind == Kind.REQUEST) {
      serving.incrementAndGet();
      Threads.start(() -> serve(frame, listener));
    } else {
      CompletableFuture<Object> call = requireNonNull(calls.remove(frame.number));
      if (frame.kind == Kind.ANSWER) {
        call.complete(frame.body);
      } else {
        String why = (String) frame.body;
        call.completeExceptionally(
            frame.kind == Kind.REFUSAL ? new ContractorException(why) : new Unreachable(why));
      }
    }
  }

  private void serve(Frame frame, Listener listener) {
    try {
      Object answer = listener.serve((Request<?>) frame.body);
      if (answer instanceof CompletableFuture<?> later) {
        var _ = later.whenComplete((value, failure) -> reply(frame, value, failure));
      } else {
        reply(frame, answer, null);
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      reply(frame, null, e);
    }
  }

  private void reply(Frame request, @Nullable Object answer, @Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause == null) {
      queue(Kind.ANSWER, request.number, requireNonNull(answer));
    } else if (cause instanceof ContractorException || cause instanceof LaunchException) {
      Kind kind = cause instanceof Unreachable ? Kind.UNREACHABLE : Kind.REFUSAL;
      queue(kind, request.number, String.valueOf(cause.getMessage()));
    } else {
      System.getLogger("cohort").log(Level.ERROR, "a request has failed", cause);
      queue(Kind.REFUSAL, request.number, cause.toString());
    }
    serving.decrementAndGet();
  }

  private void queue(Kind kind, long number, Object body) {
    if (end == null) {
      outgoing.add(Codec.encode(new Frame(kind, number, body)));
    }
  }

  /** It has a thread of its own, so no sender waits, and no interrupt closes the socket. */
  private void write() {
    try (out) {
      out.writeInt(PROTOCOL);
      out.flush();
      for (byte[] frame = outgoing.take(); frame != LAST; frame = outgoing.take()) {
        Codec.writeBytes(out, frame);
        out.flush();
      }
    } catch (IOException | InterruptedException ignored) {
      // The reader finds the end too.
    }
    written.countDown();
  }
}
