package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Protocol;
import dev.cohort.mpi.window.Access.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a window. A target serves each origin's requests in order, so one answer vouches
 * for all that went before.
 *
 * <pre>
 * request  kind, fetches, operator, offset, count, bytes, expected, the datatype, a short operand
 * DATA     a long operand
 * REPLY    what was fetched, or nothing; its signature is the outcome
 * </pre>
 */
final class Wire {
  static final int DATA = 0;
  static final int REPLY = 1;
  static final int POSTED = 2;
  static final int COMPLETED = 3;
  static final int SUCCESS = 0;

  private static final int LONGEST_INLINE = 2048;
  private static final int HEADER_BYTES = 2 + 2 * Integer.BYTES + 4 * Long.BYTES;
  private static final List<Kind> KINDS = List.of(Kind.values());

  private record Failure(ErrorClass errorClass, String why) {}

  /** The outcomes from 1 on. The first also stands for any other. */
  private static final List<Failure> FAILURES =
      List.of(
          new Failure(ErrorClass.BUFFER, "its memory has been freed, or holds a null record"),
          new Failure(ErrorClass.RMA_RANGE, "it has no memory attached there"),
          new Failure(ErrorClass.TYPE, "the datatype does not fit the elements of its memory"),
          new Failure(ErrorClass.OP, "the operator threw"));

  private Wire() {}

  static boolean hasDataApart(Access access) {
    return access.kind.writes() && access.bytes > LONGEST_INLINE;
  }

  static boolean hasReply(Access access) {
    return access.fetches || !access.kind.writes();
  }

  @SuppressWarnings("EnumOrdinal") // Ranks that talk have the same version.
  static Span request(Access access, byte[] type, Span operand) {
    int inline = inlineBytes(access);
    byte[] bytes = new byte[HEADER_BYTES + type.length + inline];
    ByteBuffer out = view(bytes);
    out.put((byte) access.kind.ordinal()).put((byte) (access.fetches ? 1 : 0));
    out.putInt(access.operator).putLong(access.offset).putLong(access.count);
    out.putLong(access.bytes).putLong(access.expected).putInt(type.length).put(type);
    Span request = Span.over(bytes, bytes.length);
    Span.copy(operand, 0, request, out.position(), inline);
    return request;
  }

  /** Fills in an access and views its short operand. Returns the encoded datatype. */
  static byte[] read(byte[] request, Access access, Span operand) {
    ByteBuffer in = view(request);
    require(request.length >= HEADER_BYTES && Byte.toUnsignedInt(request[0]) < KINDS.size());
    access.kind = KINDS.get(in.get());
    access.fetches = in.get() != 0;
    access.operator = in.getInt();
    access.offset = in.getLong();
    access.count = in.getLong();
    access.bytes = in.getLong();
    access.expected = in.getLong();
    int typeBytes = in.getInt();
    require(typeBytes >= 0 && access.count >= 0 && access.bytes >= 0);
    require(in.remaining() == (long) typeBytes + inlineBytes(access));
    require(access.kind != Kind.SWAP || (access.bytes > 0 && access.bytes <= Long.BYTES));
    byte[] type = new byte[typeBytes];
    in.get(type);
    operand.wrap(request, in.position(), in.remaining());
    return type;
  }

  private static int inlineBytes(Access access) {
    return access.kind.writes() && !hasDataApart(access) ? (int) access.bytes : 0;
  }

  private static void require(boolean wellFormed) {
    Protocol.require(wellFormed, "a malformed request to a window");
  }

  static int outcome(ErrorClass failure) {
    return 1 + Math.max(FAILURES.stream().map(Failure::errorClass).toList().indexOf(failure), 0);
  }

  static @Nullable MpiException failure(int outcome, int rank) {
    if (outcome == SUCCESS) {
      return null;
    }
    Failure failure = FAILURES.get(outcome - 1);
    return new MpiException(
        failure.errorClass, "rank " + rank + " refused an access: " + failure.why);
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
