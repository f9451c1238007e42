package dev.cohort.mpi.transport.tcp;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What a caller must know to be let in. Only {@link #reveal} shows it. */
public final class Secret {
  static final int PROOF_BYTES = 32;

  private static final int KEY_BYTES = 16;
  private static final String ALGORITHM = "HmacSHA256";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final byte[] key;

  private Secret(byte[] key) {
    this.key = key;
  }

  /** Returns a new secret. */
  public static Secret draw() {
    return new Secret(randomBytes(KEY_BYTES));
  }

  /** Reads what {@link #reveal} returned, or throws an {@link IllegalArgumentException}. */
  public static Secret parse(String text) {
    if (text.length() != 2 * KEY_BYTES) {
      throw new IllegalArgumentException("a secret has " + 2 * KEY_BYTES + " digits");
    }
    return new Secret(HexFormat.of().parseHex(text));
  }

  /** Returns the secret as text. */
  public String reveal() {
    return HexFormat.of().formatHex(key);
  }

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** Returns what only those who know the secret can compute from some bytes. */
  byte[] prove(byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      for (byte[] part : parts) {
        mac.update(part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }
}
