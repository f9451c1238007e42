package dev.cohort.mpi.dynamic;

import java.util.ArrayList;
import java.util.List;

/**
 * What a rank tells once it knows whom it meets. Two ranks choose their way from both of theirs.
 *
 * @param host the first rank of both groups whose files it sees, which keeps its shared memory
 * @param creditWindow the credit that it can afford to each rank of the other group
 * @param ways for each rank of the other group, what it has to reach that by
 */
record Outlook(int host, long creditWindow, List<Way> ways) {
  /**
   * What one rank has to reach another by.
   *
   * @param route the name of a route that it has from an earlier meeting, or nothing
   */
  record Way(String route, boolean sees) {}

  static Outlook parse(String line) {
    List<String> words = Words.split(line);
    List<Way> ways = new ArrayList<>();
    for (int i = 2; i < words.size(); i += 2) {
      ways.add(new Way(words.get(i), Boolean.parseBoolean(words.get(i + 1))));
    }
    return new Outlook(Integer.parseInt(words.get(0)), Long.parseLong(words.get(1)), ways);
  }

  String line() {
    List<Object> words = new ArrayList<>(List.of(host, creditWindow));
    for (Way way : ways) {
      words.add(way.route);
      words.add(way.sees);
    }
    return Words.join(words);
  }
}
