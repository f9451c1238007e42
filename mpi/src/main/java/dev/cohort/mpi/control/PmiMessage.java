package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Base64;

/**
 * A line of PMI-1, such as {@code cmd=get kvsname=K key=k}.
 *
 * @param line fields of the form name=value, with spaces between them
 */
public record PmiMessage(String line) {
  /** Starts a message. */
  public static PmiMessage of(String command) {
    return new PmiMessage("cmd=" + command);
  }

  /** Adds a field whose value is a number or a single word. */
  public PmiMessage with(String name, Object word) {
    return new PmiMessage(line + " " + name + "=" + word);
  }

  /** Adds a field of any text, coded so that it is never empty and no server alters it. */
  public PmiMessage withText(String name, String text) {
    return with(name, encode(text));
  }

  /** Returns the command. */
  public String command() {
    return word("cmd");
  }

  /** Returns a field's value. */
  public String word(String name) {
    for (String field : line.split(" ", -1)) {
      if (field.startsWith(name + "=")) {
        return field.substring(name.length() + 1);
      }
    }
    throw new MpiException(ErrorClass.OTHER, "no " + name + " in the PMI message: " + line);
  }

  /** Returns a field's value as a number. */
  public int number(String name) {
    try {
      return Integer.parseInt(word(name));
    } catch (NumberFormatException e) {
      throw new MpiException(ErrorClass.OTHER, name + " is no number in the PMI message: " + line);
    }
  }

  /** Returns a field that was added by {@link #withText}. */
  public String text(String name) {
    return decode(word(name));
  }

  static String encode(String text) {
    return "_" + Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }

  static String decode(String word) {
    try {
      return new String(Base64.getUrlDecoder().decode(word.substring(1)), UTF_8);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // It may hold the job's secret, so it is not shown.
      throw new MpiException(ErrorClass.OTHER, "a value in a PMI message is damaged");
    }
  }

  /** Tells whether this reply reports success, which some servers do by leaving the code out. */
  boolean succeeded() {
    return !line.contains(" rc=") || number("rc") == 0;
  }
}
