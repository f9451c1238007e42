package dev.cohort.omp.analysis;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.source.Source;
import java.util.List;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Names the clause or directive that an unguarded write seems to lack. */
record Cures(Source source, Analysis analysis) {
  /** Returns what to do about a write among a region's uses of the variables that it shares. */
  String of(Use use, Construct region, List<Use> shared) {
    VariableElement variable = use.variable();
    Construct target = region;
    for (Construct around = analysis.constructAt(use.position());
        around != null && around != region;
        around = around.parent) {
      if (around.kind() == Kind.TASK) {
        return use.access() == Access.UPDATE
            ? "use atomic or critical"
            : "use critical, or add shared(%s) to the task if no other writes it"
                .formatted(variable);
      }
      target = around.kind() == Kind.FOR ? around : target;
    }
    String where = " to the %s of line %d".formatted(target.kind(), source.line(target.start()));
    String operator = operatorOf(use, shared);
    if (!operator.isEmpty()) {
      return "add reduction(%s:%s)%s, or use atomic or critical"
          .formatted(operator, variable, where);
    }
    boolean accumulates =
        shared.stream()
            .noneMatch(each -> each.variable().equals(variable) && each.access() == Access.ASSIGN);
    if (accumulates && !isCounter(use)) {
      return "use critical, or ordered if the order matters; add firstprivate(%s)%s if each thread"
              .formatted(variable, where)
          + " is to have its own";
    }
    if (!analysis.variables().isReadAfter(variable, target.end) || isCounter(use)) {
      return "add private(%s)%s, or declare it inside".formatted(variable, where);
    }
    return (target.kind() == Kind.PARALLEL || use.access() == Access.UPDATE
            ? "add private(%1$s)%2$s, or use single or critical if its value is needed afterwards"
            : "add lastprivate(%1$s)%2$s if every iteration assigns it; otherwise use critical,"
                + " or shared(%1$s) if a condition picks the one iteration that writes it")
        .formatted(variable, where);
  }

  private boolean isCounter(Use use) {
    Tree write = source.parent(use.tree());
    return source.parent(write) instanceof ExpressionStatementTree statement
        && source.parent(statement) instanceof ForLoopTree loop
        && loop.getStatement() != statement;
  }

  /** Returns the operator of the reduction that a write looks like, or nothing. */
  private String operatorOf(Use use, List<Use> shared) {
    String name = use.tree().toString();
    for (Construct inner : analysis.constructs()) {
      Binding byClause =
          inner.start() == use.position() ? inner.bindings.get(use.variable()) : null;
      if (byClause != null) {
        return byClause.operator;
      }
    }
    if (isCounter(use)) {
      return "";
    }
    TypeKind type = use.variable().asType().getKind();
    Tree write = source.parent(use.tree());
    if (!type.isPrimitive()) {
      return "";
    }
    if (use.access() == Access.UPDATE || !(write instanceof AssignmentTree assignment)) {
      return Updates.operatorOf(source, use);
    }
    ExpressionTree value = Source.bare(assignment.getExpression());
    for (Tree outer : source.around(use.tree())) {
      if (outer instanceof IfTree test
          && Source.bare(test.getCondition()) instanceof BinaryTree order) {
        String kind = order.getKind().name();
        boolean onLeft = order.getLeftOperand().toString().equals(name);
        if (kind.contains("THAN") && (onLeft || order.getRightOperand().toString().equals(name))) {
          return kind.startsWith("LESS") == onLeft ? "max" : "min";
        }
      }
    }
    boolean onlyWritten =
        shared.stream()
            .filter(each -> each.variable().equals(use.variable()))
            .allMatch(Use::writes);
    return onlyWritten && value.getKind() == Tree.Kind.BOOLEAN_LITERAL
        ? (value.toString().equals("true") ? "||" : "&&")
        : "";
  }
}
