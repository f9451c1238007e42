package dev.cohort.launcher.trace;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON value, in ASCII, that can also stand in a page's script element. */
public record Json(String text) {
  /** Makes an object from names and their values in turn. */
  public static Json object(@Nullable Object... members) {
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < members.length; i += 2) {
      pairs.add(of(members[i]) + ":" + of(members[i + 1]));
    }
    return new Json("{" + String.join(",", pairs) + "}");
  }

  private static String of(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Json json -> json.text;
      case Number _, Boolean _ -> value.toString();
      case Collection<?> values -> values.stream().map(Json::of).collect(joining(",", "[", "]"));
      default -> quote(value.toString());
    };
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
