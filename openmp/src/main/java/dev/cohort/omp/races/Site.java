package dev.cohort.omp.races;

/**
 * Reads the literals that describe accesses: {@code w} or {@code r}, then {@code s} if all threads
 * can reach the array, then the file and line, a tab, and the array's expression.
 */
final class Site {
  private Site() {}

  static boolean writes(String site) {
    return site.charAt(0) == 'w';
  }

  static boolean isShared(String site) {
    return site.charAt(1) == 's';
  }

  /** Describes two accesses to one element. */
  static String conflict(String earlier, String later, int index, String between) {
    String first = element(earlier, index);
    String second = element(later, index);
    return "race on the array %s: %s is %s, and %s %s, by %s"
        .formatted(
            arrayOf(writes(earlier) ? earlier : later),
            first,
            action(earlier),
            first.equals(second) ? "" : "as " + second,
            action(later),
            between)
        .replace("  ", " ");
  }

  private static String element(String site, int index) {
    return arrayOf(site) + "[" + index + "]";
  }

  private static String action(String site) {
    return (writes(site) ? "written at " : "read at ") + site.substring(2, site.indexOf('\t'));
  }

  private static String arrayOf(String site) {
    return site.substring(site.indexOf('\t') + 1);
  }
}
