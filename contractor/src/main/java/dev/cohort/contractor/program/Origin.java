package dev.cohort.contractor.program;

import static java.util.stream.Collectors.joining;

import dev.cohort.contractor.ContractorException;
import java.util.List;
import java.util.Map;

/**
 * Where a header's values were written.
 *
 * @param file what to call the header in errors
 * @param lines the lines of the keys that it has
 */
public record Origin(String file, Map<String, Integer> lines) {
  /** That of the default header. */
  static final Origin NONE = new Origin("", Map.of());

  /** Returns an error that the values of some keys have caused, with the lines of those written. */
  public ContractorException refusal(List<String> keys, String why) {
    List<Integer> written = keys.stream().filter(lines::containsKey).map(lines::get).toList();
    return written.isEmpty() ? new ContractorException(why) : errorIn(file, written, why);
  }

  static ContractorException errorIn(String file, List<Integer> lines, String why) {
    String places = lines.stream().sorted().map(line -> "line " + line).collect(joining(" and "));
    return new ContractorException(file + ", " + places + ": " + why);
  }
}
