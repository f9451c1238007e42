package dev.cohort.mpi.transport.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * One side of the exchange in which both ends of a connection prove that they know a secret.
 *
 * <pre>
 * dialer                                             listener
 * "Cohort", version, 16 random bytes        --&gt;
 *                                           &lt;--      "Cohort", version, 16 random bytes
 * HMAC of 'D', both greetings and the name  --&gt;
 *                                           &lt;--      the same of 'L', or zeros to refuse
 * </pre>
 *
 * The name says whom the dialer wants, so another rank of the same job cannot answer. All sizes are
 * fixed, so nothing that a stranger sends is parsed, and nothing waits.
 */
final class Handshake {
  /** Changes with the frames' layout or meaning. */
  static final short VERSION = 1;

  private static final byte[] MAGIC = "Cohort".getBytes(UTF_8);
  private static final int NONCE_BYTES = 16;
  private static final int GREETING_BYTES = MAGIC.length + Short.BYTES + NONCE_BYTES;

  private final ByteChannel channel;
  private final Secret secret;
  private final String name;
  private final boolean dialing;
  private final ByteBuffer greeting = ByteBuffer.allocate(GREETING_BYTES);
  private final ByteBuffer answer = ByteBuffer.allocate(GREETING_BYTES);
  private final ByteBuffer proof = ByteBuffer.allocate(Secret.PROOF_BYTES);

  /** Starts the exchange on a channel that is connected. */
  Handshake(ByteChannel channel, Secret secret, String name, boolean dialing) throws IOException {
    this.channel = channel;
    this.secret = secret;
    this.name = name;
    this.dialing = dialing;
    greeting.put(MAGIC).putShort(VERSION).put(Secret.randomBytes(NONCE_BYTES));
    if (dialing) {
      say(greeting.array());
    }
  }

  /** Takes what has come, and returns whether both sides have given their proof. */
  boolean advance() throws IOException {
    if (answer.hasRemaining()) {
      hearGreeting();
      return false;
    }
    if (!fill(proof)) {
      return false;
    }
    boolean proven = MessageDigest.isEqual(proof.array(), proofOf(!dialing));
    if (!dialing) {
      say(proven ? proofOf(false) : new byte[Secret.PROOF_BYTES]);
    }
    if (!proven) {
      throw new ProtocolException("another job or rank listens there");
    }
    return true;
  }

  private void hearGreeting() throws IOException {
    boolean whole = fill(answer);
    int known = Math.min(answer.position(), MAGIC.length);
    if (!Arrays.equals(answer.array(), 0, known, MAGIC, 0, known)) {
      throw new ProtocolException("another program listens there");
    }
    if (whole) {
      if (!dialing) {
        say(greeting.array());
      }
      if (answer.getShort(MAGIC.length) != VERSION) {
        throw new ProtocolException("another version of Cohort listens there");
      }
      if (dialing) {
        say(proofOf(true));
      }
    }
  }

  private byte[] proofOf(boolean dialer) {
    return secret.prove(
        new byte[] {(byte) (dialer ? 'D' : 'L')},
        (dialing ? greeting : answer).array(),
        (dialing ? answer : greeting).array(),
        name.getBytes(UTF_8));
  }

  private boolean fill(ByteBuffer buffer) throws IOException {
    if (channel.read(buffer) < 0) {
      throw new EOFException("it hung up");
    }
    return !buffer.hasRemaining();
  }

  /** A new socket always has room for these few bytes. */
  private void say(byte[] bytes) throws IOException {
    channel.write(ByteBuffer.wrap(bytes));
  }
}
