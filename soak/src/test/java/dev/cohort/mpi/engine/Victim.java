package dev.cohort.mpi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.shm.SharedMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The engine of rank 0, to which a test plays rank 1. What it answers stays unread. */
public final class Victim implements AutoCloseable {
  public static final int PEER = 1;
  public static final int CONTEXT = 16;

  /** The part of {@link #memory} that the engine is given. */
  public static final int START = 256;

  public static final int LENGTH = 512;

  private static final byte UNTOUCHED = 0x5a;

  public final Engine engine;
  public final byte[] memory = new byte[2 * START + LENGTH];
  private final Path folder = Files.createTempDirectory("cohort-fuzz");

  public Victim() throws IOException {
    List<Address> both = List.of(new Address("fuzz", 0), new Address("fuzz", PEER));
    var transport = new SharedMemory(folder.resolve("memory"), both.getFirst(), both);
    engine = new Engine(transport, new Heap(folder, 0), "victim", both.size(), true);
    both.forEach(engine::indexOf);
    Arrays.fill(memory, UNTOUCHED);
  }

  /** Returns a span on some of the memory that the engine is given. */
  Span span(int offset, int bytes) {
    var span = new Span();
    span.wrap(memory, START + offset, bytes);
    return span;
  }

  /** Delivers a whole short message. */
  public void message(int tag, byte[] payload) {
    frame(Frames.EAGER, 0, Envelope.of(CONTEXT, tag), payload.length, payload);
  }

  void frame(int kind, int a, long b, long c, byte[] payload) {
    MemorySegment bytes = MemorySegment.ofArray(payload);
    engine.perform(() -> engine.peer(PEER).inbox.onFrame(kind, a, b, c, bytes, 0, payload.length));
  }

  /** Ends the engine, and checks that it has written nowhere else. */
  @Override
  public void close() throws IOException {
    engine.close();
    Files.deleteIfExists(folder.resolve("memory"));
    Files.delete(folder);
    Arrays.fill(memory, START, START + LENGTH, UNTOUCHED);
    assertThat(memory).containsOnly(UNTOUCHED);
  }
}
