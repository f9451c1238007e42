package dev.cohort.omp.analysis;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.source.Source;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises how a use changes its variable. */
final class Updates {
  private static final Pattern UNSAFE_CONTAINER =
      Pattern.compile(
          "java\\.lang\\.StringBuilder|java\\.util\\.(ArrayList|LinkedList|ArrayDeque|PriorityQueue"
              + "|(Linked)?Hash(Set|Map)|Tree(Set|Map))");
  private static final Pattern RESIZING_METHOD =
      Pattern.compile("(add|put|offer|poll|remove|compute).*|merge|push|pop|clear|append|insert");

  private Updates() {}

  /** Returns the reduction operator that an update applies, or nothing. */
  static String operatorOf(Source source, Use use) {
    Tree write = source.parent(use.tree());
    if (!(write instanceof AssignmentTree assignment)) {
      return symbol(write.getKind());
    }
    ExpressionTree value = Source.bare(assignment.getExpression());
    return value instanceof MethodInvocationTree call
        ? call.getMethodSelect().toString().replaceFirst("^(?:.*\\b(min|max)|.*)$", "$1")
        : symbol(value.getKind());
  }

  /** Returns the operator that all of a loop's writes apply in place of its reduction's, if any. */
  static String contradiction(Source source, Binding reduction, List<Use> body) {
    List<String> applied =
        body.stream()
            .filter(use -> use.variable().equals(reduction.variable) && use.writes())
            .map(use -> use.access() == Access.UPDATE ? operatorOf(source, use) : "")
            .distinct()
            .toList();
    String named = reduction.operator.replace('-', '+');
    // Bitwise operators can stand in for each other, and for a sum.
    Set<String> distinct = Set.of("+", "*", "min", "max");
    return applied.size() == 1
            && !applied.contains(named)
            && distinct.containsAll(List.of(named, applied.getFirst()))
        ? applied.getFirst()
        : "";
  }

  /** Tells whether a use may resize a container, which its declaration made for one thread. */
  static boolean resizes(Source source, Use use) {
    return source.parent(use.tree()) instanceof MemberSelectTree method
        && source.parent(method) instanceof MethodInvocationTree
        && RESIZING_METHOD.matcher(method.getIdentifier()).matches()
        && source.all(VariableTree.class).stream()
            .filter(declaration -> use.variable().equals(source.variable(declaration)))
            .anyMatch(
                declaration ->
                    declaration.getInitializer() instanceof NewClassTree made
                        && made.getClassBody() == null
                        && UNSAFE_CONTAINER
                            .matcher(String.valueOf(source.element(made.getIdentifier())))
                            .matches());
  }

  private static String symbol(Tree.Kind kind) {
    return switch (kind) {
      case PLUS, PLUS_ASSIGNMENT, MINUS, MINUS_ASSIGNMENT -> "+";
      case POSTFIX_INCREMENT, PREFIX_INCREMENT, POSTFIX_DECREMENT, PREFIX_DECREMENT -> "+";
      case MULTIPLY, MULTIPLY_ASSIGNMENT -> "*";
      case AND, AND_ASSIGNMENT -> "&";
      case OR, OR_ASSIGNMENT -> "|";
      case XOR, XOR_ASSIGNMENT -> "^";
      case CONDITIONAL_AND -> "&&";
      case CONDITIONAL_OR -> "||";
      default -> "";
    };
  }
}
