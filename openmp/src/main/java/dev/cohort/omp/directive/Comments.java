package dev.cohort.omp.directive;

import dev.cohort.omp.source.Mistake;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the directives in Java source. */
public final class Comments {
  private static final Pattern BLANK = Pattern.compile("[\\h\\s]");
  private static final Pattern SENTINEL = Pattern.compile(" *#? *omp(?: +|$)");

  /** The spellings of C and Fortran, and slips of the finger. */
  private static final Pattern NEAR_MISS =
      Pattern.compile("(?i) *(?:#? *pragma +|[#$!@]+ *)?(?:omp|opm) *(?=\\w)");

  /** A comment. Its body follows the opening two characters. */
  private record Comment(int start, int end, String body) {}

  private final String text;
  private final List<Comment> pending = new ArrayList<>();
  private final List<Comment> blocks = new ArrayList<>();
  private final List<Directive> directives = new ArrayList<>();

  private Comments(String text) {
    this.text = text;
  }

  /** Returns a text's directives, in order. */
  public static List<Directive> directivesIn(String text) {
    Comments comments = new Comments(text);
    for (int at = 0; at < text.length(); ) {
      at = comments.skipToken(at);
    }
    comments.parsePending(text.length());
    return comments.directives;
  }

  private int skipToken(int at) {
    if (text.startsWith("//", at)) {
      int end = at;
      while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
        end++;
      }
      pending.add(new Comment(at, end, bodyOf(at, end)));
      return end;
    }
    if (text.startsWith("/*", at)) {
      int close = text.indexOf("*/", at + 2);
      if (close < 0) {
        return text.length();
      }
      blocks.add(new Comment(at, close + 2, bodyOf(at, close)));
      return close + 2;
    }
    char first = text.charAt(at);
    if (!Character.isWhitespace(first) && !(pending.isEmpty() && blocks.isEmpty())) {
      parsePending(at);
    }
    return first == '"' || first == '\'' ? behindLiteral(text, at) : at + 1;
  }

  /** Text that was pasted from a page may have blanks of any kind. */
  private String bodyOf(int start, int end) {
    return BLANK.matcher(text.substring(start + 2, end)).replaceAll(" ");
  }

  /** Returns the offset behind the string, character or text block that starts at an offset. */
  static int behindLiteral(String text, int start) {
    String quote = text.startsWith("\"\"\"", start) ? "\"\"\"" : text.substring(start, start + 1);
    int at = start + quote.length();
    while (at < text.length() && !text.startsWith(quote, at)) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(text.length(), at + quote.length());
  }

  private void parsePending(int next) {
    // Beside a directive, such a comment is a remark on it.
    if (pending.stream().noneMatch(comment -> SENTINEL.matcher(comment.body).lookingAt())) {
      pending.forEach(Comments::refuseNearMiss);
      blocks.forEach(Comments::refuseNearMiss);
    }
    blocks.clear();
    while (!pending.isEmpty()) {
      Comment first = pending.removeFirst();
      if (SENTINEL.matcher(first.body).lookingAt()) {
        String words = wordsOf(first);
        int end = first.end;
        while (!pending.isEmpty() && continues(words, pending.getFirst())) {
          Comment more = pending.removeFirst();
          words = words.replaceFirst("\\\\$", "") + " " + wordsOf(more);
          end = more.end;
        }
        directives.add(new Parser(words, first.start).parse(end, next));
      }
    }
  }

  /** A comment that is a directive but for its first word would silently do nothing. */
  private static void refuseNearMiss(Comment comment) {
    Matcher start = NEAR_MISS.matcher(comment.body);
    if (start.lookingAt()) {
      String words = withoutRemark(comment.body.substring(start.end())).replaceFirst(" *\\\\$", "");
      if (Parser.isDirective(words)) {
        throw new Mistake(comment.start, "this is not a directive: write //omp %s", words);
      }
    }
  }

  private static boolean continues(String words, Comment comment) {
    return words.endsWith("\\")
        || words.lastIndexOf('(') > words.lastIndexOf(')')
        || (SENTINEL.matcher(comment.body).lookingAt()
            && Parser.startsWithClause(wordsOf(comment)));
  }

  /** Returns a comment's body without the sentinel, and without a remark behind further slashes. */
  private static String wordsOf(Comment comment) {
    Matcher sentinel = SENTINEL.matcher(comment.body);
    return withoutRemark(comment.body.substring(sentinel.lookingAt() ? sentinel.end() : 0));
  }

  private static String withoutRemark(String words) {
    return words.replaceFirst("//.*|/\\*.*?\\*/", "").strip();
  }
}
