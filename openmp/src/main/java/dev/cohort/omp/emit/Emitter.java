package dev.cohort.omp.emit;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.AtomicForm;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.directive.Clause;
import dev.cohort.omp.directive.Kind;
import dev.cohort.omp.runtime.OmpRuntime;
import dev.cohort.omp.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.VariableElement;

/** Edits one file. Inner code is edited first, since outer edits quote and enclose it. */
public final class Emitter {
  /** Code before and behind the user's. */
  private record Around(String before, String after) {
    Around within(String outerBefore, String outerAfter) {
      return new Around(outerBefore + before, after + outerAfter);
    }
  }

  private final Source source;
  private final Analysis analysis;
  private final Names names;
  private final boolean checkRaces;
  private final Map<Construct, Environment> environments = new HashMap<>();

  /** The variables that hold each construct's {@code Member}. */
  private final Map<Construct, String> members = new HashMap<>();

  private Emitter(Source source, Analysis analysis, boolean checkRaces) {
    this.checkRaces = checkRaces;
    this.source = source;
    this.analysis = analysis;
    names = new Names(source, analysis);
  }

  /** Makes a file's edits, given all files' threadprivate fields and those that clauses copy. */
  public static void edit(
      Source source,
      Analysis analysis,
      Set<VariableElement> threadPrivate,
      Set<VariableElement> copied,
      boolean checkRaces) {
    new Emitter(source, analysis, checkRaces).edit(threadPrivate, copied);
  }

  private void edit(Set<VariableElement> threadPrivate, Set<VariableElement> copied) {
    TaskCells cells = new TaskCells(source, analysis, names);
    for (Construct construct : analysis.constructs()) {
      if (construct.kind() == Kind.TASK) {
        cells.add(construct);
      }
      environments.put(construct, new Environment(source, analysis, names, construct));
      Construct outer = construct.enclosing();
      boolean own = outer == null || construct.kind().isLambda();
      members.put(construct, own ? source.fresh("omp") : member(Objects.requireNonNull(outer)));
      source.imports(OmpRuntime.class);
    }
    names.apply();
    ThreadPrivates.editUses(source, threadPrivate);
    FieldWatches watches = new FieldWatches(source, analysis, copied);
    watches.editUses();
    new ThreadBound(source, threadPrivate).edit();
    analysis.needValues().forEach(this::initialise);
    if (checkRaces) {
      new Probes(source, analysis).insert();
    }
    analysis.constructs().reversed().forEach(this::emit);
    cells.emit();
    watches.markDeclarations();
    ThreadPrivates.editDeclarations(source, threadPrivate);
  }

  /** The compiler cannot see that a lambda, or a block that one thread runs, assigns a local. */
  private void initialise(VariableElement local) {
    int end = source.end(analysis.variables().declaration(local));
    end -= ",;".indexOf(source.text().charAt(end - 1)) < 0 ? 0 : 1;
    source.edits().wrap(end - 1, end, "", " = " + Code.zero(local));
  }

  private void emit(Construct construct) {
    String member = member(construct);
    Environment environment = Objects.requireNonNull(environments.get(construct));
    environment.prepare(member);
    Kind kind = construct.kind();
    if (kind == Kind.SECTION) {
      return;
    }
    String lookUp = "";
    if (construct.enclosing() == null && !kind.isLambda()) {
      boolean shares = kind.needsWholeTeam() || kind == Kind.MASTER;
      lookUp = "var %s = OmpRuntime.%s(); ".formatted(member, shares ? "sharer" : "member");
    }
    Around around =
        switch (kind) {
          case FOR, PARALLEL_FOR -> loop(construct, environment);
          case SECTIONS, PARALLEL_SECTIONS -> sections(construct, environment);
          case PARALLEL ->
              region(construct, environment, environment.hasResults() ? skippable() : plain(), "");
          case TASK -> task(construct, environment);
          case SINGLE -> single(construct, environment);
          case MASTER ->
              new Around("if (%s.master()) try { ".formatted(member), " }" + leave(member));
          case CRITICAL ->
              locked(
                  member,
                  "critical(\"%s\")".formatted(String.join("", construct.directive().names())));
          case ATOMIC -> atomic(construct);
          case ORDERED -> new Around(member + ".ordered(); ", " ");
          default ->
              new Around(
                  "%s.%s(); ".formatted(member, kind.toString().substring("omp ".length())), "");
        };
    if (kind.standsAlone()) {
      source
          .edits()
          .wrap(construct.start(), construct.end(), "{ " + lookUp + around.before + "} ", "");
    } else {
      source
          .edits()
          .wrap(
              construct.start(),
              construct.end(),
              "{ " + lookUp + around.before,
              around.after + "}");
    }
  }

  private static Around plain() {
    return new Around("", " ");
  }

  /** Keeps the code behind a statement reachable for the compiler, even if that always throws. */
  private static Around skippable() {
    return new Around("if (true) { ", " } ");
  }

  private Around region(Construct construct, Environment environment, Around body, String chosen) {
    String member = member(construct);
    String threads =
        construct.directive().has("num_threads")
            ? "OmpRuntime.threads(" + expression(construct, "num_threads") + ")"
            : "0";
    if (construct.directive().has("if")) {
      threads = "(%s) ? %s : 1".formatted(expression(construct, "if"), threads);
    }
    String totals = source.fresh("totals");
    Around call =
        body.within(
            "%sOmpRuntime.parallel(%s, %s -> { %s"
                .formatted(
                    environment.hasResults() ? "var " + totals + " = " : "",
                    threads,
                    member,
                    environment.entry),
            environment.offers(member, chosen)
                + environment.exit
                + "}); "
                + environment.stores(totals));
    if (!environment.cleanup.isEmpty()) {
      call = call.within("try { ", "} finally { " + environment.cleanup + "} ");
    }
    return call.within(
        environment.before.toString(),
        mayThrow(construct)
            + (alwaysThrows(construct.statement()) ? "throw new AssertionError(); " : ""));
  }

  /** A method that ends with such a region has no return statement. */
  private static boolean alwaysThrows(StatementTree statement) {
    return statement instanceof BlockTree block
        ? !block.getStatements().isEmpty() && alwaysThrows(block.getStatements().getLast())
        : statement instanceof ThrowTree;
  }

  private Around task(Construct construct, Environment environment) {
    Construct outer = construct.enclosing();
    return plain()
        .within(
            "%s%s.task(%s, %s -> { %s"
                .formatted(
                    environment.before,
                    outer == null ? "OmpRuntime.member()" : member(outer),
                    construct.directive().has("if") ? expression(construct, "if") : "true",
                    member(construct),
                    environment.entry),
            environment.exit + "}); " + mayThrow(construct));
  }

  /** The code takes the place of the loops' headers, on whose lines it stays. */
  private Around loop(Construct construct, Environment environment) {
    Loops loops = new Loops(source, names, construct);
    Around code = new Around(loops.open(member(construct), inTurns()), loops.close());
    code = shared(construct, environment, code, loops.ranLast());
    source
        .edits()
        .replace(
            source.start(construct.statement()), construct.inside(), loops.before + code.before);
    int bodyEnd = source.end(construct.loops().getLast().body());
    if (bodyEnd < construct.end()) {
      source.edits().replace(bodyEnd, construct.end(), "");
    }
    return new Around("", code.after);
  }

  private Around sections(Construct construct, Environment environment) {
    String loop = source.fresh("sections");
    List<Construct> sections = construct.children();
    for (int i = 0; i < sections.size(); i++) {
      Construct section = sections.get(i);
      source
          .edits()
          .wrap(section.start(), section.end(), "if (%s.from() == %s) { ".formatted(loop, i), "} ");
    }
    String open =
        "var %1$s = %2$s.sections(%3$s)%4$s; while (%1$s.next()) "
            .formatted(loop, member(construct), sections.size(), inTurns());
    return shared(construct, environment, new Around(open, " "), loop + ".ranLast()");
  }

  /** A quick thread could take all the chunks, and so hide a race. */
  private String inTurns() {
    return checkRaces ? ".inTurns()" : "";
  }

  /** Completes shared work, in a region of its own or in the current one. */
  private Around shared(Construct construct, Environment environment, Around work, String ranLast) {
    if (construct.kind().isRegion()) {
      return region(construct, environment, work, ranLast);
    }
    String member = member(construct);
    return work.within(
        "try { " + environment.entry,
        environment.offers(member, ranLast)
            + environment.exit
            + "}"
            + cancel(member)
            + barrier(construct, environment));
  }

  private Around single(Construct construct, Environment environment) {
    String member = member(construct);
    String chosen = source.fresh("chosen");
    return new Around(
        "boolean %1$s = %2$s.single(); if (%1$s) try { %3$s"
            .formatted(chosen, member, environment.entry),
        " "
            + environment.exit
            + "}"
            + cancel(member)
            + leave(member).stripLeading()
            + environment.offers(member, chosen)
            + barrier(construct, environment));
  }

  /** A thread that left by an exception would miss the barrier, even if it caught it later. */
  private String cancel(String member) {
    return " catch (Throwable %1$s) { %2$s.cancel(%1$s); throw %1$s; } "
        .formatted(source.fresh("e"), member);
  }

  private static String leave(String member) {
    return " finally { %s.leave(); } ".formatted(member);
  }

  private String barrier(Construct construct, Environment environment) {
    if (environment.hasResults()) {
      return environment.storingBarrier(member(construct));
    }
    return construct.directive().has("nowait") ? "" : member(construct) + ".barrier(); ";
  }

  private Around locked(String member, String call) {
    String lock = source.fresh("lock");
    return new Around(
        "var %s = %s.%s; try { ".formatted(lock, member, call),
        " } finally { %s.unlock(%s); } ".formatted(member, lock));
  }

  /** Calls may take long, so they come before the lock. */
  private Around atomic(Construct construct) {
    AtomicForm form = AtomicForm.of(source, construct);
    StringBuilder first = new StringBuilder();
    String key;
    if (checkRaces) {
      // An index's probe must follow its array's.
      key = "0";
    } else if (form.target() instanceof ArrayAccessTree element) {
      key = source.fresh("index");
      first.append("int %s = %s; ".formatted(key, cut(element.getIndex(), key)));
    } else {
      key = String.valueOf(form.target().toString().replaceFirst("(?s).*\\.", "").hashCode());
    }
    for (ExpressionTree operand : form.operands()) {
      if (!source.within(operand, MethodInvocationTree.class).isEmpty()
          && source.kindOf(operand).isPrimitive()) {
        String value = source.fresh("value");
        first.append("var %s = %s; ".formatted(value, cut(operand, value)));
      }
    }
    Around lock = locked(member(construct), "atomic(" + key + ")");
    source.wrap(construct.statement(), first + lock.before, lock.after);
    return new Around("", "");
  }

  private String cut(Tree tree, String replacement) {
    return source.edits().cut(source.start(tree), source.end(tree), replacement);
  }

  /** The runtime rethrows exceptions unchecked, so a catch around it could seem unreachable. */
  private String mayThrow(Construct construct) {
    Construct lambda = construct.enclosing();
    while (lambda != null && !lambda.kind().isLambda()) {
      lambda = lambda.enclosing();
    }
    StringBuilder code = new StringBuilder();
    for (Tree outer : source.around(construct.statement())) {
      if (outer instanceof LambdaExpressionTree
          || outer instanceof ClassTree
          || (lambda != null && source.start(outer) < lambda.inside())) {
        break;
      }
      if (outer instanceof TryTree attempt
          && source.contains(attempt.getBlock(), construct.start())) {
        for (CatchTree handler : attempt.getCatches()) {
          Tree caught = handler.getParameter().getType();
          for (Tree type :
              caught instanceof UnionTypeTree union
                  ? union.getTypeAlternatives()
                  : List.of(caught)) {
            if (!String.valueOf(source.element(type))
                .matches("java\\.lang\\.(Exception|Throwable)")) {
              code.append("OmpRuntime.<%s>mayThrow(); ".formatted(type));
            }
          }
        }
      }
    }
    return code.toString();
  }

  private String expression(Construct construct, String clause) {
    String text = construct.directive().clause(clause).map(Clause::expression).orElseThrow();
    return names.expression(text, construct.start());
  }

  private String member(Construct construct) {
    return Objects.requireNonNull(members.get(construct));
  }
}
