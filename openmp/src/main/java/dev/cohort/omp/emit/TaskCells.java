package dev.cohort.omp.emit;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.Binding;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.lang.model.element.VariableElement;

/**
 * The cells of locals that a task shares with its creator. The task outlasts its statement, so such
 * a local stays in its cell until the end of the outermost block that can see it.
 */
final class TaskCells {
  private record Span(VariableElement variable, String cell, int start, int end) {}

  private final Source source;
  private final Analysis analysis;
  private final Names names;
  private final List<Span> spans = new ArrayList<>();

  TaskCells(Source source, Analysis analysis, Names names) {
    this.source = source;
    this.analysis = analysis;
    this.names = names;
  }

  /** Names the cells that a task needs. */
  void add(Construct task) {
    for (Binding binding : task.bindings()) {
      VariableElement variable = binding.variable();
      if (!binding.isPrivatised()
          && analysis.isReassigned(variable)
          && !analysis.isSharedAround(variable, task)
          && names.isLocal(variable, task.start())) {
        Span span = spanOf(variable, task);
        spans.add(span);
        names.rename(variable, span.start, span.end, span.cell + Names.CELL);
      }
    }
  }

  void emit() {
    spans.sort(Comparator.comparingInt(Span::start));
    for (Span span : spans) {
      String outer = names.at(span.variable, span.start - 1);
      source
          .edits()
          .wrap(
              span.start,
              span.end,
              "var %s = %s; try { ".formatted(span.cell, Code.cell(span.variable, outer)),
              "} finally { %s = %s%s; } ".formatted(outer, span.cell, Names.CELL));
    }
  }

  private Span spanOf(VariableElement variable, Construct task) {
    Construct owner = analysis.privatiser(variable, task.enclosing());
    int visible = owner != null ? owner.inside() : analysis.variables().declaredAt(variable);
    Span span = null;
    Tree inner = task.statement();
    for (Tree outer : source.around(inner)) {
      if (source.start(inner) <= visible) {
        break;
      }
      if (outer instanceof BlockTree && holdsPlainStatements(outer) && startOf(inner) > visible) {
        span = new Span(variable, "", startOf(inner), source.end(outer) - 1);
      }
      inner = outer;
    }
    if (span == null) {
      throw new Mistake(
          task.start(), "a task can share %s only from a block around it: add braces", variable);
    }
    return new Span(variable, source.fresh(variable.getSimpleName()), span.start, span.end);
  }

  private boolean holdsPlainStatements(Tree block) {
    return analysis.constructs().stream()
        .noneMatch(each -> each.kind().hasSections() && each.statement() == block);
  }

  /** Returns where a statement starts, with its directives. */
  private int startOf(Tree statement) {
    int start = source.start(statement);
    return analysis.constructs().stream()
        .filter(each -> each.directive().next() == start && !each.kind().standsAlone())
        .mapToInt(Construct::start)
        .min()
        .orElse(start);
  }
}
