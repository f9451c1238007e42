package dev.cohort.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.data.ObjectCodec;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one collective call, as bytes. A parcel holds an object, or else says why there is
 * none: a rank that fails goes on with the call, so that no other waits for it, and throws at the
 * end.
 */
final class Parcels<T extends @Nullable Object> {
  /** The first byte of a failure. No encoded object starts with it. */
  private static final byte FAILED = Byte.MAX_VALUE;

  private final Comm comm;
  private final String call;
  private final Function<byte[], T> decoder;
  private @Nullable MpiException failure;

  Parcels(Comm comm, String call, Class<? super T> type) {
    this.comm = comm;
    this.call = call;
    decoder = comm.objects.decoder(type);
  }

  byte[] pack(@Nullable Object object) {
    try {
      return ObjectCodec.encode(object);
    } catch (RuntimeException | Error e) {
      return fail(ErrorClass.TYPE, "could not send its object", e);
    }
  }

  byte[] combine(byte[] left, byte[] right, BinaryOperator<T> op) {
    if (isFailure(left)) return left;
    if (isFailure(right)) return right;
    T first;
    T second;
    try {
      first = decoder.apply(left);
      second = decoder.apply(right);
    } catch (RuntimeException | Error e) {
      return fail(ErrorClass.TYPE, "could not receive an object", e);
    }
    try {
      return pack(op.apply(first, second));
    } catch (Throwable e) {
      return fail(ErrorClass.OP, "had an operator that threw", e);
    }
  }

  /** Returns the parcel that stands for a failure of this rank. */
  byte[] fail(ErrorClass errorClass, String what, @Nullable Throwable cause) {
    String why = "rank " + comm.rank() + " " + what;
    if (cause != null) why += ": " + (cause instanceof MpiException ? cause.getMessage() : cause);
    if (failure == null) failure = new MpiException(errorClass, why, cause);
    return ("" + (char) FAILED + (char) errorClass.code().number() + why).getBytes(UTF_8);
  }

  /** Throws if this rank has failed. Call it, and {@link #unpack}, only once all data has moved. */
  void requireSuccess() {
    if (failure != null) {
      throw comm.raise(call, failure);
    }
  }

  T unpack(byte[] parcel) {
    requireSuccess();
    if (isFailure(parcel)) {
      String text = new String(parcel, UTF_8);
      throw comm.fail(ErrorClass.standard(text.charAt(1)), call, text.substring(2));
    }
    try {
      return decoder.apply(parcel);
    } catch (MpiException e) {
      throw comm.raise(call, e);
    }
  }

  private static boolean isFailure(byte[] parcel) {
    return parcel.length > 1 && parcel[0] == FAILED;
  }
}
