package dev.cohort.omp.analysis;

import static dev.cohort.omp.source.Source.bare;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.UnaryTree;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.directive.Clause;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statement of an {@code atomic}.
 *
 * @param target the variable or element that is accessed atomically
 * @param operands the expressions that can be evaluated beforehand
 */
public record AtomicForm(ExpressionTree target, List<? extends ExpressionTree> operands) {
  /** Takes a construct's statement apart. */
  public static AtomicForm of(Source source, Construct construct) {
    String mode =
        construct.directive.clauses().stream().map(Clause::name).findFirst().orElse("update");
    List<? extends StatementTree> statements =
        construct.statement() instanceof BlockTree block
            ? block.getStatements()
            : List.of(construct.statement());
    AtomicForm form = null;
    if (statements.size() == 1 && statements.getFirst() instanceof ExpressionStatementTree only) {
      form = ofExpression(source, mode, only.getExpression());
    } else if (mode.equals("capture")
        && statements.size() == 2
        && statements.getFirst() instanceof ExpressionStatementTree first
        && statements.getLast() instanceof ExpressionStatementTree second) {
      form = ofPair(source, first.getExpression(), second.getExpression());
    }
    if (form == null) {
      String example =
          switch (mode) {
            case "read" -> "v = x";
            case "write" -> "x = e";
            case "capture" -> "v = x++, or { v = x; x += e; }";
            default -> "x += e, x++ or x = x * e; use atomic write or critical for others";
          };
      throw new Mistake(
          construct.start(), "omp atomic %s needs a statement like %s", mode, example);
    }
    return form;
  }

  private static @Nullable AtomicForm ofExpression(
      Source source, String mode, ExpressionTree tree) {
    if (mode.equals("update")) {
      return update(source, tree);
    }
    if (!(tree instanceof AssignmentTree assignment)) {
      return null;
    }
    ExpressionTree value = bare(assignment.getExpression());
    return switch (mode) {
      case "write" -> new AtomicForm(bare(assignment.getVariable()), List.of(value));
      case "read" ->
          value instanceof ArrayAccessTree || source.variable(value) != null
              ? new AtomicForm(value, List.of())
              : null;
      default -> update(source, value);
    };
  }

  /** One of the two reads what the other changes. Nothing moves, since they may share variables. */
  private static @Nullable AtomicForm ofPair(
      Source source, ExpressionTree first, ExpressionTree second) {
    for (List<ExpressionTree> pair : List.of(List.of(first, second), List.of(second, first))) {
      AtomicForm read = ofExpression(source, "read", pair.getFirst());
      AtomicForm change = update(source, pair.getLast());
      change = change != null ? change : ofExpression(source, "write", pair.getLast());
      if (read != null && change != null && isSame(read.target, change.target)) {
        return new AtomicForm(change.target, List.of());
      }
    }
    return null;
  }

  private static @Nullable AtomicForm update(Source source, ExpressionTree tree) {
    AtomicForm form =
        switch (tree) {
          case UnaryTree unary -> new AtomicForm(bare(unary.getExpression()), List.of());
          case CompoundAssignmentTree compound ->
              new AtomicForm(bare(compound.getVariable()), List.of(compound.getExpression()));
          case AssignmentTree assignment -> spelledOut(assignment);
          default -> null;
        };
    return form != null && Variables.accessOf(source, form.target) == Access.UPDATE ? form : null;
  }

  /** Takes {@code x = x + e} or {@code x = Math.max(x, e)} apart. */
  private static AtomicForm spelledOut(AssignmentTree assignment) {
    ExpressionTree target = bare(assignment.getVariable());
    List<? extends ExpressionTree> parts =
        switch (bare(assignment.getExpression())) {
          case BinaryTree binary when !binary.getKind().name().startsWith("CONDITIONAL") ->
              List.of(binary.getLeftOperand(), binary.getRightOperand());
          case MethodInvocationTree call -> call.getArguments();
          default -> List.of();
        };
    List<? extends ExpressionTree> others = parts.stream().filter(p -> !isSame(p, target)).toList();
    boolean apart = others.stream().noneMatch(part -> part.toString().contains(target.toString()));
    return new AtomicForm(target, apart ? others : List.of());
  }

  private static boolean isSame(ExpressionTree a, ExpressionTree b) {
    return bare(a).toString().equals(bare(b).toString());
  }
}
