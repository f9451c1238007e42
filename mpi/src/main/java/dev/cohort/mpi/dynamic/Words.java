package dev.cohort.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Several texts of any kind as one line. */
final class Words {
  private Words() {}

  static String join(List<?> words) {
    var line = new StringJoiner(" ");
    for (Object word : words) {
      line.add(URLEncoder.encode(word.toString(), UTF_8));
    }
    return line.toString();
  }

  static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    for (String word : line.split(" ", -1)) {
      words.add(URLDecoder.decode(word, UTF_8));
    }
    return words;
  }
}
