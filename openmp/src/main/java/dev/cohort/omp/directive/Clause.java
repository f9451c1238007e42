package dev.cohort.omp.directive;

import java.util.List;

/**
 * A clause, such as {@code reduction(+: a, b)} or {@code schedule(dynamic, n / 8)}.
 *
 * @param name its name
 * @param mode its operator or keyword, or nothing
 * @param variables the variables that it lists
 * @param expression its Java expression, or nothing
 */
public record Clause(String name, String mode, List<String> variables, String expression) {}
