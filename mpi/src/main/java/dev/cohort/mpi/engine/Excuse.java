package dev.cohort.mpi.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * What a collective call that has failed sends in place of its data: the text of its error. Any
 * rank's error may be the one that ends the job, so each must name the cause.
 */
public final class Excuse implements Receive.Consumer {
  private static final int MOST_CHARS = 1000;
  private static final String ELSEWHERE = "on another rank, ";

  private final ErrorClass errorClass;
  private final byte[] text;
  private final Consumer<MpiException> whenWhole;

  Excuse(ErrorClass errorClass, int bytes, Consumer<MpiException> whenWhole) {
    this.errorClass = errorClass;
    this.text = new byte[bytes];
    this.whenWhole = whenWhole;
  }

  /** Sets up a message to pass on a rank's error, which may itself have been passed on. */
  public static Send in(Send message, int peer, long envelope, MpiException error, int rank) {
    String why = String.valueOf(error.getMessage()).replace("this rank", "rank " + rank);
    why = why.startsWith(ELSEWHERE) ? why : ELSEWHERE + why;
    byte[] text = why.substring(0, Math.min(why.length(), MOST_CHARS)).getBytes(UTF_8);
    Span payload = Span.over(text, text.length);
    return message.from(payload, 0, text.length).to(peer, envelope, Signature.failed(error), false);
  }

  static boolean isPossible(long bytes) {
    return bytes > 0 && bytes <= 3 * MOST_CHARS;
  }

  @Override
  public void take(long offset, MemorySegment piece, long at, int bytes) {
    MemorySegment.copy(piece, at, MemorySegment.ofArray(text), offset, bytes);
    if (offset + bytes == text.length) {
      whenWhole.accept(new MpiException(errorClass, new String(text, UTF_8)));
    }
  }
}
