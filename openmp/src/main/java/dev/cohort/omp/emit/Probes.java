package dev.cohort.omp.emit;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.Calls;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.analysis.Use;
import dev.cohort.omp.analysis.Variables;
import dev.cohort.omp.races.OmpRaces;
import dev.cohort.omp.source.Source;
import java.util.Arrays;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Has a file tell {@link OmpRaces} of its array accesses, iterations and locks. */
final class Probes {
  private static final String OWN_LOCKS = "locks";

  private final Source source;
  private final Analysis analysis;

  Probes(Source source, Analysis analysis) {
    this.source = source;
    this.analysis = analysis;
  }

  void insert() {
    source.imports(OmpRaces.class);
    for (MethodInvocationTree call : source.all(MethodInvocationTree.class)) {
      call.getArguments().forEach(this::passed);
      call(call);
    }
    for (VariableTree variable : source.all(VariableTree.class)) {
      if (variable.getInitializer() != null && source.isWritten(variable)) {
        passed(variable.getInitializer());
      }
    }
    for (ArrayAccessTree access : source.all(ArrayAccessTree.class)) {
      boolean writes = Variables.accessOf(source, access) != Use.Access.READ;
      String site = site(access.getExpression(), writes);
      pass(access.getExpression(), "array", site);
      pass(access.getIndex(), "index", site);
    }
    for (EnhancedForLoopTree loop : source.all(EnhancedForLoopTree.class)) {
      ExpressionTree items = loop.getExpression();
      Construct around = analysis.constructAt(source.end(loop.getStatement()) - 1);
      boolean shared = around != null && around.inside() > source.start(items);
      if (source.kindOf(items) == TypeKind.ARRAY
          && !shared
          && source.within(loop, BreakTree.class).isEmpty()
          && source.within(loop, ReturnTree.class).isEmpty()) {
        pass(items, "whole", site(items, false));
      }
    }
    source.all(SynchronizedTree.class).forEach(block -> hold(block.getBlock(), OWN_LOCKS));
    for (MethodTree method : source.all(MethodTree.class)) {
      if (method.getBody() != null
          && method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
        hold(method.getBody(), OWN_LOCKS);
      }
    }
    analysis.constructs().reversed().forEach(this::construct);
  }

  private void construct(Construct construct) {
    switch (construct.kind()) {
      case FOR, PARALLEL_FOR ->
          iteration(construct.inside(), source.end(construct.loops().getLast().body()));
      case SECTION -> iteration(construct.start(), construct.end());
      case CRITICAL, ATOMIC, ORDERED -> {
        String lock = construct.kind() + String.join("", construct.directive().names());
        hold(construct.start(), construct.end(), lock);
      }
      default -> {}
    }
  }

  private void iteration(int start, int end) {
    source.edits().wrap(start, end, " OmpRaces.begin(); try { ", " } finally { OmpRaces.end(); } ");
  }

  private void hold(Tree block, String lock) {
    hold(source.start(block), source.end(block), lock);
  }

  private void hold(int start, int end, String lock) {
    source
        .edits()
        .wrap(
            start,
            end,
            "{ OmpRaces.hold(%s, 1); try { ".formatted(lock.hashCode()),
            " } finally { OmpRaces.hold(%s, -1); } }".formatted(lock.hashCode()));
  }

  private void call(MethodInvocationTree call) {
    List<? extends ExpressionTree> arguments = call.getArguments();
    int locks = Calls.locksTaken(source, call);
    if (Calls.isThreadNumber(source, call)) {
      source.wrap(call, "OmpRaces.threadNumber(", ")");
    } else if (locks != 0 && source.kindOf(call) != TypeKind.VOID) {
      source.wrap(call, "OmpRaces.tried(%s, ".formatted(OWN_LOCKS.hashCode()), ")");
    } else if (locks != 0
        && source.parent(call) instanceof ExpressionStatementTree statement
        && source.text(statement).endsWith(";")) {
      source.wrap(
          statement, "{ ", " OmpRaces.hold(%s, %s); }".formatted(OWN_LOCKS.hashCode(), locks));
    } else if (Calls.is(source, call, System.class, "arraycopy")) {
      String from = site(arguments.get(0), false);
      String to = site(arguments.get(2), true);
      pass(arguments.get(0), "array", from);
      pass(arguments.get(1), "offset", from);
      pass(arguments.get(2), "array", to);
      pass(arguments.get(3), "offset", to);
      pass(arguments.get(4), "length", from + ", " + to);
    } else if (Calls.is(source, call, Arrays.class, "fill|sort|setAll|copyOfRange")) {
      String site = site(arguments.get(0), !Calls.is(source, call, Arrays.class, "copyOfRange"));
      pass(arguments.get(0), arguments.size() < 3 ? "whole" : "array", site);
      if (arguments.size() >= 3) {
        pass(arguments.get(1), "offset", site);
        pass(arguments.get(2), "until", site);
      }
    }
  }

  private void passed(ExpressionTree value) {
    if (source.isWritten(value)
        && source.kindOf(value) == TypeKind.ARRAY
        && isShared(value, source.start(value))) {
      pass(value, "passed", site(value, false));
    }
  }

  private void pass(ExpressionTree value, String probe, String site) {
    source.wrap(value, "OmpRaces." + probe + "(", ", " + site + ")");
  }

  /** Returns the literal that describes an access; see {@code Site}. */
  private String site(ExpressionTree array, boolean writes) {
    int position = source.start(array);
    String use = (writes ? "w" : "r") + (isShared(array, position) ? "s" : "?");
    return source.literal(
        use + source.place(position) + "\t" + array.toString().replaceAll("\\s+", " "));
  }

  /** Tells whether an array is reached through a variable that all threads have. */
  private boolean isShared(ExpressionTree array, int position) {
    ExpressionTree tree = Source.bare(array);
    VariableElement variable = source.variable(tree);
    Construct around = analysis.constructAt(position);
    if (variable != null && variable.getModifiers().contains(Modifier.STATIC)) {
      return analysis.isShared(variable, around);
    }
    return switch (tree) {
      case ArrayAccessTree row -> isShared(row.getExpression(), position);
      case MemberSelectTree field -> isShared(field.getExpression(), position);
      case IdentifierTree _ ->
          variable != null && isInRegion(around) && analysis.isShared(variable, around);
      default -> false;
    };
  }

  private static boolean isInRegion(@Nullable Construct construct) {
    return construct != null && (construct.kind().isRegion() || isInRegion(construct.enclosing()));
  }
}
