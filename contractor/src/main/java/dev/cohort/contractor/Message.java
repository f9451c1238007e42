package dev.cohort.contractor;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What a pool carries.
 *
 * @param body its bytes
 * @param replyTo the address of its sender's own pool, or nothing if no job sent it
 */
@SuppressWarnings("ArrayRecordComponent") // Each receiver has its own copy.
public record Message(byte[] body, String replyTo) {
  /** Returns the body as UTF-8 text. */
  public String text() {
    return new String(body, UTF_8);
  }
}
