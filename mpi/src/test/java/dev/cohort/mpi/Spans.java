package dev.cohort.mpi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.data.Overlap;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.AddressSpace;
import java.lang.foreign.MemorySegment;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Uses buffers as a communicator does. */
final class Spans {
  private Spans() {}

  static Span open(Buf<?> buf, boolean writes, boolean blocking) {
    Span span = new Span();
    span.open(buf.base, buf.offset, buf.count, buf.type, writes, blocking);
    return span;
  }

  /** Views native memory by its address, as a chunk from a peer is. */
  static Span byAddress(MemorySegment segment, long at, long bytes) {
    Span span = new Span();
    span.wrap(AddressSpace.ALL, segment.address() + at, bytes);
    return span;
  }

  static byte[] packed(Buf<?> buf) {
    byte[] bytes = new byte[(int) buf.packedSize()];
    buf.pack(Buf.of(bytes), 0);
    return bytes;
  }

  static void transfer(Buf<?> from, Buf<?> to) {
    to.unpack(Buf.of(packed(from)), 0);
  }

  static boolean overlap(Buf<?> a, Buf<?> b) {
    return Overlap.ofBuffers(a.base, a.offset, a.count, a.type, b.base, b.offset, b.count, b.type);
  }

  /** Sets {@code inOut} to {@code in op inOut}. */
  static <A> void reduce(Op<? super A> op, Buf<A> in, Buf<A> inOut) {
    op.reduceLocal(in, inOut);
  }

  static void assertRefused(ErrorClass kind, ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(words)
        .isInstanceOf(MpiException.class)
        .extracting(e -> ((MpiException) e).errorClass())
        .isEqualTo(kind);
  }
}
