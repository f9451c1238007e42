package dev.cohort.omp.directive;

import java.util.List;
import java.util.Optional;

/**
 * A directive in a text.
 *
 * @param kind which it is
 * @param names what stands in parentheses behind it, as in {@code critical(name)}
 * @param clauses its clauses
 * @param start the offset of its comment
 * @param end the offset behind its last line
 * @param next the offset of the code that follows it
 */
public record Directive(
    Kind kind, List<String> names, List<Clause> clauses, int start, int end, int next) {
  /** Returns its first clause of a name. */
  public Optional<Clause> clause(String name) {
    return clauses.stream().filter(clause -> clause.name().equals(name)).findFirst();
  }

  /** Tells whether it has a clause. */
  public boolean has(String name) {
    return clause(name).isPresent();
  }

  /** Returns a clause's operator or keyword, or nothing. */
  public String mode(String name) {
    return clause(name).map(Clause::mode).orElse("");
  }
}
