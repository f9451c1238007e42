package dev.cohort.omp.analysis;

import static dev.cohort.omp.source.Source.bare;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** A loop whose iterations can be counted before it runs. */
public sealed interface LoopForm {
  /** The types of counters and steps. */
  Set<TypeKind> WHOLE =
      Set.copyOf(
          EnumSet.of(TypeKind.INT, TypeKind.LONG, TypeKind.SHORT, TypeKind.BYTE, TypeKind.CHAR));

  /** Returns the loop. */
  StatementTree tree();

  /** Returns its body. */
  StatementTree body();

  /** Returns the offset behind its header. Directives on the body come after it. */
  int bodyStart();

  /** Returns its counter or element. */
  VariableElement variable();

  /** Returns the expressions that must be the same for all iterations. */
  List<ExpressionTree> invariants();

  /**
   * What a counter gains in each iteration.
   *
   * @param amount the amount, unless it is 1
   * @param negated whether it is subtracted
   */
  record Step(@Nullable ExpressionTree amount, boolean negated) {}

  /**
   * {@code for (i = first; i < bound; i += step)}, which may also go down, or include its bound.
   */
  record Counted(
      ForLoopTree tree,
      int bodyStart,
      VariableElement variable,
      ExpressionTree first,
      ExpressionTree bound,
      boolean up,
      boolean inclusive,
      Step step)
      implements LoopForm {
    @Override
    public StatementTree body() {
      return tree.getStatement();
    }

    @Override
    public List<ExpressionTree> invariants() {
      return step.amount == null ? List.of(bound) : List.of(bound, step.amount);
    }

    /** Tells whether the header declares the counter. */
    public boolean declares() {
      return tree.getInitializer().getFirst() instanceof VariableTree;
    }
  }

  /** A for-each loop over an array or a list. */
  record Each(EnhancedForLoopTree tree, int bodyStart, VariableElement variable, boolean overArray)
      implements LoopForm {
    @Override
    public StatementTree body() {
      return tree.getStatement();
    }

    @Override
    public List<ExpressionTree> invariants() {
      return List.of();
    }
  }

  /** Returns a statement without its labels. */
  static StatementTree unlabelled(StatementTree statement) {
    return statement instanceof LabeledStatementTree labelled
        ? unlabelled(labelled.getStatement())
        : statement;
  }

  /** Returns the loops that a construct shares out. */
  static List<LoopForm> nestOf(Source source, Construct construct) {
    String collapse = construct.directive.mode("collapse");
    int depth = collapse.isEmpty() ? 1 : Integer.parseInt(collapse);
    List<LoopForm> nest = new ArrayList<>();
    StatementTree next = construct.statement();
    while (nest.size() < depth) {
      while (!nest.isEmpty()
          && next instanceof BlockTree block
          && block.getStatements().size() == 1) {
        next = block.getStatements().getFirst();
      }
      nest.add(
          switch (unlabelled(next)) {
            case ForLoopTree loop -> counted(source, loop);
            case EnhancedForLoopTree loop -> each(source, loop);
            default ->
                throw new Mistake(
                    construct.start(),
                    nest.isEmpty()
                        ? "%s must be followed by a for loop"
                        : "%s with collapse(%s) needs so many loops, each the only statement of the"
                            + " one before",
                    construct.kind(),
                    collapse);
          });
      next = nest.getLast().body();
    }
    return nest;
  }

  private static LoopForm each(Source source, EnhancedForLoopTree loop) {
    ExpressionTree items = loop.getExpression();
    boolean overArray = source.kindOf(items) == TypeKind.ARRAY;
    if (!overArray && !source.isA(items, List.class)) {
      throw new Mistake(
          source.start(loop),
          "a shared for-each loop needs an array or a List: copy %s to one",
          items);
    }
    VariableElement element = Objects.requireNonNull(source.variable(loop.getVariable()));
    return new Each(loop, behindHeader(source, items), element, overArray);
  }

  private static LoopForm counted(Source source, ForLoopTree loop) {
    int at = source.start(loop);
    List<? extends StatementTree> start = loop.getInitializer();
    Tree named = null;
    ExpressionTree first = null;
    if (start.size() == 1 && start.getFirst() instanceof VariableTree declaration) {
      named = declaration;
      first = declaration.getInitializer();
    } else if (start.size() == 1
        && start.getFirst() instanceof ExpressionStatementTree statement
        && statement.getExpression() instanceof AssignmentTree assignment
        && assignment.getVariable() instanceof IdentifierTree) {
      named = assignment.getVariable();
      first = assignment.getExpression();
    }
    VariableElement counter = named == null ? null : source.variable(named);
    if (counter == null || first == null || !WHOLE.contains(counter.asType().getKind())) {
      throw new Mistake(at, "a shared loop must start one whole-number counter, as in int i = 0");
    }
    String name = counter.getSimpleName().toString();
    Step step = loop.getUpdate().size() == 1 ? step(source, counter, loop) : null;
    if (step == null || (step.amount != null && !WHOLE.contains(source.kindOf(step.amount)))) {
      throw new Mistake(
          at, "a shared loop must take equal whole steps, as in %1$s++ or %1$s -= step", name);
    }
    if (loop.getCondition() != null && bare(loop.getCondition()) instanceof BinaryTree test) {
      boolean onLeft = names(source, test.getLeftOperand(), counter);
      Tree.Kind kind = test.getKind();
      boolean less = kind == Tree.Kind.LESS_THAN || kind == Tree.Kind.LESS_THAN_EQUAL;
      boolean greater = kind == Tree.Kind.GREATER_THAN || kind == Tree.Kind.GREATER_THAN_EQUAL;
      boolean unequal = kind == Tree.Kind.NOT_EQUAL_TO && step.amount == null;
      if ((less || greater || unequal)
          && (onLeft || names(source, test.getRightOperand(), counter))) {
        return new Counted(
            loop,
            behindHeader(source, loop.getUpdate().getFirst().getExpression()),
            counter,
            first,
            onLeft ? test.getRightOperand() : test.getLeftOperand(),
            unequal ? !step.negated : less == onLeft,
            kind == Tree.Kind.LESS_THAN_EQUAL || kind == Tree.Kind.GREATER_THAN_EQUAL,
            step);
      }
    }
    throw new Mistake(
        at, "a shared loop must compare its counter with a bound, as in %s < n", name);
  }

  private static @Nullable Step step(Source source, VariableElement counter, ForLoopTree loop) {
    ExpressionTree update = loop.getUpdate().getFirst().getExpression();
    Tree.Kind kind = update.getKind();
    if (update instanceof UnaryTree unary && names(source, unary.getExpression(), counter)) {
      return new Step(
          null, kind == Tree.Kind.POSTFIX_DECREMENT || kind == Tree.Kind.PREFIX_DECREMENT);
    }
    if (update instanceof CompoundAssignmentTree compound
        && names(source, compound.getVariable(), counter)
        && (kind == Tree.Kind.PLUS_ASSIGNMENT || kind == Tree.Kind.MINUS_ASSIGNMENT)) {
      return new Step(compound.getExpression(), kind == Tree.Kind.MINUS_ASSIGNMENT);
    }
    if (update instanceof AssignmentTree assignment
        && names(source, assignment.getVariable(), counter)
        && bare(assignment.getExpression()) instanceof BinaryTree sum) {
      boolean plus = sum.getKind() == Tree.Kind.PLUS;
      if (names(source, sum.getLeftOperand(), counter)
          && (plus || sum.getKind() == Tree.Kind.MINUS)) {
        return new Step(sum.getRightOperand(), !plus);
      }
      if (names(source, sum.getRightOperand(), counter) && plus) {
        return new Step(sum.getLeftOperand(), false);
      }
    }
    return null;
  }

  private static boolean names(Source source, ExpressionTree tree, VariableElement variable) {
    return bare(tree) instanceof IdentifierTree name && variable.equals(source.variable(name));
  }

  /** Only blanks and comments lie between a header's last expression and its parenthesis. */
  private static int behindHeader(Source source, Tree last) {
    String text = source.text();
    int at = source.end(last);
    while (text.charAt(at) != ')') {
      at =
          text.startsWith("//", at)
              ? text.indexOf('\n', at)
              : text.startsWith("/*", at) ? text.indexOf("*/", at + 2) + 2 : at + 1;
    }
    return at + 1;
  }
}
