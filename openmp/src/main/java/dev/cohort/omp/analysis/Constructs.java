package dev.cohort.omp.analysis;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's constructs. Attaches directives to statements, and checks how they nest. */
final class Constructs {
  /** Outer ones come first. */
  final List<Construct> all = new ArrayList<>();

  private final Source source;
  private final List<Directive> directives;

  Constructs(Source source, List<Directive> directives) {
    this.source = source;
    this.directives = directives;
    for (Directive directive : directives) {
      if (directive.kind() != Kind.THREADPRIVATE) {
        add(attach(directive));
      }
    }
  }

  /** Returns the innermost construct whose clauses apply at a position. */
  @Nullable Construct at(int position) {
    return all.reversed().stream().filter(each -> each.covers(position)).findFirst().orElse(null);
  }

  /** Returns the method, lambda or class among the trees around something. */
  static Tree frameOf(List<Tree> around) {
    return around.stream()
        .filter(
            tree ->
                tree instanceof MethodTree
                    || tree instanceof LambdaExpressionTree
                    || tree instanceof ClassTree
                    || tree instanceof CompilationUnitTree)
        .findFirst()
        .orElseThrow();
  }

  private void add(Construct construct) {
    for (Construct loop : all) {
      if (loop.kind().isLoop() && loop.start() < construct.start()) {
        requireOutsideHeader(construct, loop);
      }
    }
    Construct parent = at(construct.start());
    construct.parent = parent;
    if (parent != null) {
      parent.children.add(construct);
    }
    all.add(construct);
    checkNesting(construct);
    if (construct.kind().isLoop()) {
      construct.loops.addAll(LoopForm.nestOf(source, construct));
      construct.beginAt(construct.loops.getLast().bodyStart());
    } else if (construct.kind().hasSections()) {
      addFirstSection(construct);
    }
  }

  private void requireOutsideHeader(Construct construct, Construct loop) {
    boolean behindBody = construct.start() >= source.end(loop.loops.getLast().body());
    if (construct.start() < loop.inside() || (behindBody && construct.start() < loop.end)) {
      throw new Mistake(
          construct.start(), "%s must be in the body of the shared loop", construct.kind());
    }
  }

  private Construct attach(Directive directive) {
    List<Tree> around = source.around(directive.start());
    Tree frame = frameOf(around);
    Kind kind = directive.kind();
    if (kind.standsAlone()) {
      requireAmongStatements(directive, around.getFirst());
      return new Construct(directive, null, directive.end(), frame);
    }
    if (kind == Kind.SECTION) {
      Construct sections = at(directive.start());
      if (sections == null
          || !sections.kind().hasSections()
          || sections.statement() != around.getFirst()) {
        throw new Mistake(directive.start(), "omp section must be right in the block of sections");
      }
      return section(directive, sections);
    }
    StatementTree statement = statementAfter(directive);
    return new Construct(directive, statement, source.end(statement), frame);
  }

  private void requireAmongStatements(Directive directive, Tree container) {
    boolean afterLabel =
        (container instanceof SwitchTree || container instanceof SwitchExpressionTree)
            && source.all(CaseTree.class).stream()
                .anyMatch(
                    each ->
                        source.parent(each) == container
                            && source.start(each) < directive.start()
                            && each.getCaseKind() == CaseTree.CaseKind.STATEMENT);
    boolean inCase =
        container instanceof CaseTree each && each.getCaseKind() == CaseTree.CaseKind.STATEMENT;
    Construct outer = at(directive.start());
    boolean asBody = outer != null && outer.directive.next() == directive.next();
    if (!(container instanceof BlockTree || inCase || afterLabel)
        || (asBody && outer != null && outer.kind() != Kind.SECTION)) {
      throw new Mistake(
          directive.start(),
          "%s must stand among the statements of a block: add braces",
          directive.kind());
    }
  }

  private StatementTree statementAfter(Directive directive) {
    for (StatementTree statement : source.all(StatementTree.class)) {
      if (source.start(statement) == directive.next() && isInCode(statement)) {
        if (statement instanceof VariableTree || statement instanceof ClassTree) {
          throw new Mistake(
              directive.start(),
              "%s cannot apply to a declaration: declare the variable before it",
              directive.kind());
        }
        return statement;
      }
    }
    throw new Mistake(directive.start(), "%s must be followed by a statement", directive.kind());
  }

  /** Tells a statement from a member, a loop's header, or a block that the syntax demands. */
  private boolean isInCode(StatementTree statement) {
    return switch (source.parent(statement)) {
      case ForLoopTree loop -> loop.getStatement() == statement;
      case EnhancedForLoopTree loop -> loop.getStatement() == statement;
      case BlockTree _,
          CaseTree _,
          IfTree _,
          WhileLoopTree _,
          DoWhileLoopTree _,
          LabeledStatementTree _ ->
          true;
      default -> false;
    };
  }

  /** The first section needs no directive. */
  private void addFirstSection(Construct sections) {
    if (!(sections.statement() instanceof BlockTree block) || block.getStatements().isEmpty()) {
      throw new Mistake(sections.start(), "%s needs a block of sections", sections.kind());
    }
    int first = source.start(block.getStatements().getFirst());
    if (directives.stream()
        .noneMatch(each -> each.kind() == Kind.SECTION && each.next() == first)) {
      int start = source.start(block) + 1;
      Construct section =
          section(new Directive(Kind.SECTION, List.of(), List.of(), start, start, first), sections);
      section.beginAt(start);
      add(section);
    }
  }

  /** A section lasts until the next one. */
  private Construct section(Directive directive, Construct sections) {
    int end = sections.end - 1;
    for (Directive other : directives.reversed()) {
      if (other.kind() == Kind.SECTION
          && other.start() > directive.start()
          && source.around(other.start()).getFirst() == sections.statement()) {
        end = other.start();
      }
    }
    return new Construct(directive, null, end, sections.frame);
  }

  private static void checkNesting(Construct construct) {
    Kind kind = construct.kind();
    for (Construct outer = construct.enclosing(); outer != null; outer = outer.enclosing()) {
      Kind around = outer.kind();
      if (kind == Kind.ORDERED && around.isLoop() && outer.directive.has("ordered")) {
        return;
      }
      if (kind == Kind.ORDERED && (around.isLoop() || around == Kind.PARALLEL)) {
        throw new Mistake(
            construct.start(), "omp ordered needs a loop that has the clause ordered");
      }
      if (around == Kind.PARALLEL) {
        return;
      }
      boolean needsTeam = kind.needsWholeTeam() || kind == Kind.MASTER || kind == Kind.ORDERED;
      if (around == Kind.ATOMIC || (needsTeam && !(kind == Kind.MASTER && around == kind))) {
        throw new Mistake(
            construct.start(),
            "%s cannot be in %s, which the team does not run together",
            kind,
            around);
      }
    }
  }
}
