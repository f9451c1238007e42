package dev.cohort.omp.directive;

import dev.cohort.omp.source.Mistake;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Parses the words of one directive. */
final class Parser {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final List<String> OPERATORS =
      List.of("+", "-", "*", "&", "|", "^", "&&", "||", "min", "max");
  private static final List<String> SCHEDULES =
      List.of("static", "dynamic", "guided", "auto", "runtime");
  private static final List<String> DEFAULTS = List.of("shared", "none", "private", "firstprivate");
  private static final Set<String> FLAGS =
      Set.of("nowait", "ordered", "read", "write", "update", "capture");

  private final int position;
  private String rest;

  Parser(String words, int position) {
    this.position = position;
    rest = words;
  }

  /** Tells whether some words can only be the rest of an earlier directive. */
  static boolean startsWithClause(String words) {
    Matcher word = WORD.matcher(words);
    return word.lookingAt()
        && !word.group().equals("ordered")
        && Arrays.stream(Kind.values()).anyMatch(kind -> kind.clauses().contains(word.group()));
  }

  /** Tells whether some words are a directive without a mistake. */
  static boolean isDirective(String words) {
    try {
      new Parser(words, 0).parse(0, 0);
      return true;
    } catch (Mistake _) {
      return false;
    }
  }

  Directive parse(int end, int next) {
    Kind kind = kind();
    List<String> names = List.of();
    if (kind == Kind.THREADPRIVATE
        || (rest.startsWith("(") && (kind == Kind.CRITICAL || kind == Kind.FLUSH))) {
      names = names(argument(kind.words()));
    }
    if (kind == Kind.CRITICAL && names.size() > 1) {
      throw new Mistake(position, "omp critical takes one name");
    }
    List<Clause> clauses = new ArrayList<>();
    while (!rest.isEmpty()) {
      Clause clause = clause(kind);
      boolean repeated = clauses.stream().anyMatch(other -> other.name().equals(clause.name()));
      if ((repeated && clause.variables().isEmpty())
          || (kind == Kind.ATOMIC && !clauses.isEmpty())) {
        throw new Mistake(position, "%s has one clause too many: %s", kind, clause.name());
      }
      clauses.add(clause);
      rest = rest.replaceFirst("^,\\s*", "");
    }
    return new Directive(kind, names, clauses, position, end, next);
  }

  private Kind kind() {
    String words = word("a directive");
    if (words.equals("parallel") && rest.matches("(for|sections)\\b.*")) {
      words += " " + word("a directive");
    }
    for (Kind kind : Kind.values()) {
      if (kind.words().equals(words)) {
        return kind;
      }
    }
    List<String> known = Arrays.stream(Kind.values()).map(Kind::words).toList();
    throw new Mistake(position, "there is no directive '%s'; %s", words, hint(words, known));
  }

  private Clause clause(Kind kind) {
    String name = word("a clause");
    if (!kind.clauses().contains(name)) {
      List<String> known = new ArrayList<>(kind.clauses());
      if (kind == Kind.PARALLEL) {
        known.addAll(List.of("for", "sections"));
      }
      String hint = known.isEmpty() ? "it takes none" : hint(name, known);
      throw new Mistake(position, "%s has no clause '%s'; %s", kind, name, hint);
    }
    if (FLAGS.contains(name)) {
      return new Clause(name, "", List.of(), "");
    }
    String argument = argument(name);
    return switch (name) {
      case "if", "num_threads" -> new Clause(name, "", List.of(), argument);
      case "default" -> new Clause(name, oneOf(argument, DEFAULTS, "default"), List.of(), "");
      case "collapse" -> {
        if (!argument.matches("[1-9]\\d?")) {
          throw new Mistake(position, "collapse takes a number of loops, not '%s'", argument);
        }
        yield new Clause(name, argument, List.of(), "");
      }
      case "schedule" -> schedule(argument);
      case "reduction" -> {
        String[] parts = argument.split(":", 2);
        if (parts.length < 2) {
          throw new Mistake(position, "reduction needs an operator, as in reduction(+: sum)");
        }
        yield new Clause(name, oneOf(parts[0].strip(), OPERATORS, "operator"), names(parts[1]), "");
      }
      default -> new Clause(name, "", names(argument), "");
    };
  }

  private Clause schedule(String argument) {
    String[] parts = argument.split(",", 2);
    String kind = oneOf(parts[0].strip(), SCHEDULES, "schedule");
    String chunk = parts.length == 2 ? parts[1].strip() : "";
    if (parts.length == 2 && (kind.equals("runtime") || kind.equals("auto"))) {
      throw new Mistake(position, "schedule(%s) takes no chunk size", kind);
    }
    if (parts.length == 2 && chunk.matches("|0+|-\\s*\\d+")) {
      throw new Mistake(position, "a chunk size must be positive, not '%s'", chunk);
    }
    return new Clause("schedule", kind, List.of(), chunk);
  }

  private List<String> names(String list) {
    List<String> names = Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    for (String name : names) {
      if (!SourceVersion.isIdentifier(name)) {
        String cure = name.contains("[") ? ": name the whole array" : "";
        throw new Mistake(position, "'%s' is not a name%s", name, cure);
      }
    }
    return names;
  }

  private String oneOf(String word, List<String> known, String what) {
    if (!known.contains(word)) {
      throw new Mistake(position, "there is no %s '%s'; %s", what, word, hint(word, known));
    }
    return word;
  }

  private String word(String expected) {
    Matcher word = WORD.matcher(rest);
    if (!word.lookingAt()) {
      throw new Mistake(
          position, "expected %s, but found %s", expected, rest.isEmpty() ? "nothing" : rest);
    }
    rest = rest.substring(word.end()).strip();
    return word.group();
  }

  /** Takes what stands in the parentheses that follow a word. */
  private String argument(String word) {
    int depth = 0;
    int at = 0;
    while (rest.startsWith("(") && at < rest.length()) {
      char next = rest.charAt(at);
      at = next == '"' || next == '\'' ? Comments.behindLiteral(rest, at) : at + 1;
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (depth == 0) {
        String argument = rest.substring(1, at - 1).strip();
        if (argument.isEmpty()) {
          break;
        }
        rest = rest.substring(at).strip();
        return argument;
      }
    }
    throw new Mistake(
        position, depth > 0 ? "%s lacks its ')'" : "%s needs an argument in parentheses", word);
  }

  /** Names the known word that is nearest to a misspelled one, or else all of them. */
  private static String hint(String word, List<String> known) {
    String best = known.getFirst();
    for (String other : known) {
      best = distance(word, other) < distance(word, best) ? other : best;
    }
    return distance(word, best) <= Math.min(2, word.length() - 1)
        ? "did you mean '" + best + "'?"
        : "there are " + String.join(", ", known);
  }

  private static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < b.length(); j++) {
        int changed = diagonal + (a.charAt(i) == b.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(changed, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
