package dev.cohort.omp.analysis;

import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import dev.cohort.omp.directive.Directive;
import dev.cohort.omp.directive.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** A directive with the code that it applies to. */
public final class Construct {
  final Directive directive;
  final int end;

  /** The method, lambda or class that it is in. */
  final Tree frame;

  final List<Construct> children = new ArrayList<>();
  final List<LoopForm> loops = new ArrayList<>();

  /** The outer variables that it names in a clause or uses. */
  final Map<VariableElement, Binding> bindings = new LinkedHashMap<>();

  /** The construct around its text, even if a lambda or class lies between them. */
  @Nullable Construct parent;

  private final @Nullable StatementTree statement;
  private int inside;

  Construct(Directive directive, @Nullable StatementTree statement, int end, Tree frame) {
    this.directive = directive;
    this.statement = statement;
    this.end = end;
    this.frame = frame;
    inside = directive.start() + 1;
  }

  /** Returns its directive. */
  public Directive directive() {
    return directive;
  }

  /** Returns its directive's kind. */
  public Kind kind() {
    return directive.kind();
  }

  /** Returns its statement. A section, and a directive that stands alone, have none. */
  public StatementTree statement() {
    return Objects.requireNonNull(statement);
  }

  /** Returns the offset of its directive, where variables have their outer meaning. */
  public int start() {
    return directive.start();
  }

  /** Returns the offset from which its clauses apply. A loop's header lies before it. */
  public int inside() {
    return inside;
  }

  /** Returns the offset behind it. */
  public int end() {
    return end;
  }

  /** Returns its shared loops, the outermost first. */
  public List<LoopForm> loops() {
    return loops;
  }

  /** Returns the constructs right inside it. */
  public List<Construct> children() {
    return children;
  }

  /** Returns how it treats outer variables. */
  public List<Binding> bindings() {
    return List.copyOf(bindings.values());
  }

  /** Returns the construct around it in the same method or lambda, whose thread runs it. */
  public @Nullable Construct enclosing() {
    return parent != null && parent.frame == frame ? parent : null;
  }

  void beginAt(int position) {
    inside = position;
  }

  boolean covers(int position) {
    return inside <= position && position < end;
  }
}
