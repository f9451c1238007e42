package dev.cohort.omp.analysis;

import com.sun.source.tree.BreakTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.YieldTree;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.Name;
import org.jspecify.annotations.Nullable;

/** Refuses jumps out of constructs. */
final class Jumps {
  static final Set<Tree.Kind> LOOPS =
      EnumSet.of(
          Tree.Kind.FOR_LOOP,
          Tree.Kind.ENHANCED_FOR_LOOP,
          Tree.Kind.WHILE_LOOP,
          Tree.Kind.DO_WHILE_LOOP);

  private Jumps() {}

  static void check(Source source, Constructs constructs) {
    for (StatementTree jump : source.all(StatementTree.class)) {
      Construct construct = constructs.at(source.start(jump));
      Tree target = construct == null ? null : targetOf(jump, source.around(jump));
      if (construct != null && target != null && source.start(target) < construct.inside()) {
        boolean nextIteration =
            jump instanceof ContinueTree
                && construct.kind().isLoop()
                && construct.loops.getLast().tree() == target;
        if (!nextIteration) {
          throw new Mistake(
              source.start(jump),
              "%s would jump out of the %s of line %d",
              jump.getKind().name().toLowerCase(Locale.ROOT),
              construct.kind(),
              source.line(construct.start()));
        }
      }
    }
  }

  private static @Nullable Tree targetOf(StatementTree jump, List<Tree> around) {
    if (jump instanceof ReturnTree) {
      return Constructs.frameOf(around);
    }
    for (Tree outer : around) {
      boolean found =
          switch (jump) {
            case YieldTree _ -> outer instanceof SwitchExpressionTree;
            case ContinueTree each -> isTarget(outer, each.getLabel());
            case BreakTree each ->
                isTarget(outer, each.getLabel())
                    || (each.getLabel() == null && outer instanceof SwitchTree);
            default -> false;
          };
      if (found) {
        return jump instanceof ContinueTree && outer instanceof StatementTree loop
            ? LoopForm.unlabelled(loop)
            : outer;
      }
    }
    return null;
  }

  private static boolean isTarget(Tree outer, @Nullable Name label) {
    return label == null
        ? LOOPS.contains(outer.getKind())
        : outer instanceof LabeledStatementTree labelled && labelled.getLabel().equals(label);
  }
}
