package dev.cohort.omp.analysis;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import dev.cohort.omp.analysis.Use.Access;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.VariableElement;

/** Finds the writes to shared variables that nothing guards. */
final class UnguardedWrites {
  private static final Set<Kind> GUARDS =
      Set.of(Kind.CRITICAL, Kind.ATOMIC, Kind.ORDERED, Kind.SINGLE, Kind.MASTER);

  private final Source source;
  private final Analysis analysis;

  UnguardedWrites(Source source, Analysis analysis) {
    this.source = source;
    this.analysis = analysis;
  }

  /** Checks a region's uses of the variables that it shares. */
  List<Mistake> in(Construct region, List<Use> shared) {
    List<Mistake> mistakes = new ArrayList<>();
    Set<VariableElement> reported = new HashSet<>();
    for (Use use : region.kind().isRegion() ? shared : List.<Use>of()) {
      if (races(use, region, shared) && reported.add(use.variable())) {
        mistakes.add(
            new Mistake(
                use.position(),
                "several threads write the shared variable %s at once: %s",
                use.variable(),
                new Cures(source, analysis).of(use, region, shared)));
      } else if (resizesAtOnce(use, region, shared) && reported.add(use.variable())) {
        mistakes.add(
            new Mistake(
                use.position(),
                "several threads change %1$s at once, which is not thread-safe: use critical, or"
                    + " collect the results in an array; add shared(%1$s) if the calls cannot clash",
                use.variable()));
      }
    }
    return mistakes;
  }

  private boolean resizesAtOnce(Use use, Construct region, List<Use> shared) {
    return Updates.resizes(source, use)
        && !analysis.isReassigned(use.variable())
        && !isNamed(region, use.variable())
        && races(
            new Use(use.variable(), use.position(), use.tree(), Access.UPDATE), region, shared);
  }

  private boolean races(Use use, Construct region, List<Use> shared) {
    VariableElement variable = use.variable();
    // A plain assignment may be meant: to a field such as a flag, or by a chosen iteration.
    boolean meant =
        variable.getKind().isField()
            ? isNamed(region, variable) || !isScratch(use, region, shared)
            : isNamed(region, variable) && isConditional(use, region);
    if (!use.writes()
        || use.access() == Access.STORE
        || (meant && use.access() == Access.ASSIGN)
        || analysis.isThreadPrivate(variable)
        || Constructs.frameOf(source.around(use.tree())) != region.frame
        || isUnderLock(use, region)) {
      return false;
    }
    Construct around = analysis.constructAt(use.position());
    for (; around != null && around != region; around = around.parent) {
      if (GUARDS.contains(around.kind()) || around.kind().isRegion()) {
        // A nested region has checked its own writes.
        return false;
      }
      if (around.kind() == Kind.TASK) {
        boolean said =
            isNamed(around, variable) || around.directive.mode("default").equals("shared");
        return !(said && use.access() == Access.ASSIGN) && !isOnlyWriter(around, variable, shared);
      }
      if (around.kind() == Kind.SECTION) {
        return racesWithOtherSection(variable, around, shared);
      }
    }
    return true;
  }

  /** Tells whether each iteration of a shared loop assigns a variable, and then reads it. */
  private boolean isScratch(Use use, Construct region, List<Use> shared) {
    Construct loop = analysis.constructAt(use.position());
    return use.access() == Access.ASSIGN
        && loop != null
        && !loop.loops.isEmpty()
        && !isConditional(use, region)
        && shared.stream()
            .filter(each -> each.variable().equals(use.variable()) && !each.writes())
            .anyMatch(read -> read.position() > use.position() && loop.covers(read.position()));
  }

  private boolean isConditional(Use use, Construct region) {
    return source.around(use.tree()).stream()
        .takeWhile(outer -> source.start(outer) >= region.inside())
        .anyMatch(
            outer ->
                outer instanceof IfTree || outer instanceof CaseTree || outer instanceof CatchTree);
  }

  private static boolean isNamed(Construct construct, VariableElement variable) {
    Binding binding = construct.bindings.get(variable);
    return binding != null && !binding.clause.isEmpty();
  }

  /** Tells whether one thread starts a task once, and no other task writes a variable. */
  private boolean isOnlyWriter(Construct task, VariableElement variable, List<Use> shared) {
    Construct starter = task.parent;
    return starter != null
        && Set.of(Kind.SINGLE, Kind.MASTER, Kind.SECTION).contains(starter.kind())
        && source.around(task.statement()).stream()
            .takeWhile(outer -> source.start(outer) >= starter.inside())
            .noneMatch(outer -> Jumps.LOOPS.contains(outer.getKind()) && !waitsIn(outer, starter))
        && shared.stream()
            .filter(use -> use.writes() && use.variable().equals(variable))
            .allMatch(use -> task.covers(use.position()) || !isInRivalOf(task, use, starter));
  }

  private boolean waitsIn(Tree loop, Construct starter) {
    return starter.children.stream()
        .anyMatch(each -> each.kind() == Kind.TASKWAIT && source.contains(loop, each.start()));
  }

  /** Tells whether a use is in a sibling task, with no taskwait between the two. */
  private static boolean isInRivalOf(Construct task, Use use, Construct starter) {
    int from = Math.min(task.start(), use.position());
    int to = Math.max(task.start(), use.position());
    return starter.children.stream()
            .anyMatch(each -> each.kind() == Kind.TASK && each.covers(use.position()))
        && starter.children.stream()
            .noneMatch(
                each -> each.kind() == Kind.TASKWAIT && from < each.start() && each.start() < to);
  }

  private static boolean racesWithOtherSection(
      VariableElement variable, Construct section, List<Use> shared) {
    Construct sections = Objects.requireNonNull(section.parent);
    // With directives of its own, a section may well hand a value to another.
    boolean mayHandOver = !section.children.isEmpty();
    return shared.stream()
        .filter(use -> use.variable().equals(variable) && (use.writes() || !mayHandOver))
        .anyMatch(use -> sections.covers(use.position()) && !section.covers(use.position()));
  }

  /** Tells whether a write follows the taking of a lock, or a test for one thread's number. */
  private boolean isUnderLock(Use use, Construct region) {
    for (Tree outer : source.around(use.tree())) {
      if (source.start(outer) < region.inside()) {
        return false;
      }
      boolean guards =
          switch (outer) {
            case SynchronizedTree _ -> true;
            case IfTree test ->
                locksTaken(test.getCondition()) > 0
                    || (source.contains(test.getThenStatement(), use.position())
                        && picksThread(test.getCondition()));
            case BlockTree block -> locksHeld(block, use.position()) > 0;
            default -> false;
          };
      if (guards) {
        return true;
      }
    }
    return false;
  }

  private int locksHeld(BlockTree block, int position) {
    int held = 0;
    for (StatementTree statement : block.getStatements()) {
      if (source.end(statement) <= position) {
        held +=
            locksTaken(statement instanceof WhileLoopTree spin ? spin.getCondition() : statement);
      }
    }
    return held;
  }

  private int locksTaken(Tree tree) {
    return source.within(tree, MethodInvocationTree.class).stream()
        .mapToInt(call -> Calls.locksTaken(source, call))
        .sum();
  }

  private boolean picksThread(ExpressionTree condition) {
    if (!(Source.bare(condition) instanceof BinaryTree test)) {
      return false;
    }
    return switch (test.getKind()) {
      case CONDITIONAL_AND ->
          picksThread(test.getLeftOperand()) || picksThread(test.getRightOperand());
      case EQUAL_TO ->
          isThreadNumber(test.getLeftOperand()) || isThreadNumber(test.getRightOperand());
      default -> false;
    };
  }

  private boolean isThreadNumber(ExpressionTree tree) {
    VariableElement variable = source.variable(Source.bare(tree));
    return source.all(MethodInvocationTree.class).stream()
        .filter(call -> Calls.isThreadNumber(source, call))
        .anyMatch(
            call ->
                call == Source.bare(tree)
                    || switch (source.parent(call)) {
                      case VariableTree declaration ->
                          variable != null && variable.equals(source.variable(declaration));
                      case AssignmentTree assignment ->
                          variable != null
                              && variable.equals(source.variable(assignment.getVariable()));
                      default -> false;
                    });
  }
}
