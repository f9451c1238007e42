package dev.cohort.omp.emit;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cohort.omp.analysis.Construct;
import dev.cohort.omp.analysis.LoopForm;
import dev.cohort.omp.directive.Clause;
import dev.cohort.omp.source.Mistake;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * The code of a shared loop. The runtime deals out runs of iterations, and each run is a loop of
 * the user's own form, which the JIT treats as it would the original.
 */
final class Loops {
  /** A loop of the nest, by the names or literals that hold its numbers. */
  private record Level(LoopForm form, String first, String step, String count, String items) {
    String valueAt(String index) {
      String scaled = step.equals("1") ? index : "(%s) * %s".formatted(index, step);
      return "(%s) (%s)".formatted(type(), first.equals("0") ? scaled : first + " + " + scaled);
    }

    String type() {
      return form instanceof LoopForm.Each ? "int" : Code.primitive(form.variable());
    }
  }

  private final Source source;
  private final Names names;
  private final Construct construct;
  private final List<Level> levels = new ArrayList<>();
  private final String loop;
  private final String schedule;

  /** Evaluates the headers. It comes before a region's threads start. */
  final StringBuilder before = new StringBuilder();

  Loops(Source source, Names names, Construct construct) {
    this.source = source;
    this.names = names;
    this.construct = construct;
    loop = source.fresh("loop");
    for (LoopForm form : construct.loops()) {
      levels.add(
          switch (form) {
            case LoopForm.Counted counted -> level(counted);
            case LoopForm.Each each -> level(each);
          });
    }
    schedule = schedule();
  }

  /** Returns the code between the thread's variables and the user's body. */
  String open(String member, String options) {
    Level inner = levels.getLast();
    String count = inner.count;
    String index = loop + ".from()";
    StringBuilder outer = new StringBuilder();
    for (Level level : levels.reversed().subList(1, levels.size())) {
      outer.insert(
          0, assign(level, level.valueAt("%s / %s %% %s".formatted(index, count, level.count))));
      count = "OmpRuntime.times(%s, %s)".formatted(level.count, count);
    }
    String rows = levels.size() > 1 ? ".rows(" + inner.count + ")" : "";
    index += levels.size() > 1 ? " % " + inner.count : "";
    return "var %1$s = %2$s.loop(%3$s)%4$s%5$s; while (%1$s.next()) { %6$s%7$s"
        .formatted(loop, member, count, rows, schedule + options, outer, run(inner, index));
  }

  /**
   * Returns the code behind the user's body, which leaves outer counters at their serial values.
   */
  String close() {
    StringBuilder code = new StringBuilder(" } } ");
    StringBuilder reached = new StringBuilder();
    for (Level level : levels) {
      if (level.form instanceof LoopForm.Counted counted && !counted.declares()) {
        code.append(reached).append(assign(level, level.valueAt(level.count)));
      }
      reached.append("if (%s > 0) ".formatted(level.count));
    }
    return code.toString();
  }

  String ranLast() {
    return loop + ".ranLast()";
  }

  private String run(Level level, String index) {
    String end = source.fresh("end");
    String type = level.type();
    String first = level.valueAt(index);
    String code =
        "%s %s = %s; ".formatted(type, end, level.valueAt(index + " + " + loop + ".length()"));
    if (!(level.form instanceof LoopForm.Counted counted)) {
      String at = source.fresh("at");
      return code
          + "%1$sfor (int %2$s = %3$s; %2$s < %4$s; %2$s++) { %5$s"
              .formatted(labels(), at, first, end, assign(level, at));
    }
    String step = level.step;
    if (!isLiteral(step)) {
      step = source.fresh("step");
      code += "%1$s %2$s = (%1$s) %3$s; ".formatted(type, step, level.step);
    }
    String counter = names.at(counted.variable(), construct.inside());
    return code
        + "%sfor (%s%s %s %s; %s += %s) {"
            .formatted(
                labels(),
                assign(level, first),
                counter,
                counted.up() ? "<" : ">",
                end,
                counter,
                step);
  }

  /** Returns the statement that gives a loop's variable its value, or the element at an index. */
  private String assign(Level level, String value) {
    return switch (level.form) {
      case LoopForm.Counted counted ->
          "%s%s = %s; "
              .formatted(
                  counted.declares() ? level.type() + " " : "",
                  names.at(counted.variable(), construct.inside()),
                  value);
      case LoopForm.Each each -> {
        VariableTree element = each.tree().getVariable();
        boolean typed = element.getType() != null && source.isWritten(element.getType());
        yield (each.overArray() ? "%s %s = %s[%s]; " : "%s %s = %s.get(%s); ")
            .formatted(
                typed ? element.getType() : "var",
                element.getName().isEmpty() ? "_" : element.getName(),
                level.items,
                value);
      }
    };
  }

  /** Moves the innermost loop's labels, for {@code continue}. */
  private String labels() {
    StringBuilder labels = new StringBuilder();
    for (Tree outer : source.around(levels.getLast().form.tree())) {
      if (!(outer instanceof LabeledStatementTree labelled)) {
        break;
      }
      labels.append(labelled.getLabel()).append(": ");
      int start = source.start(labelled);
      if (start < construct.start()) {
        source.edits().replace(start, source.text().indexOf(':', start) + 1, "");
      }
    }
    return labels.toString();
  }

  private Level level(LoopForm.Each each) {
    String items = source.edited(each.tree().getExpression());
    items = define("var", "items", each.overArray() ? items : "OmpRuntime.indexed(" + items + ")");
    String count = define("long", "count", items + (each.overArray() ? ".length" : ".size()"));
    return new Level(each, "0", "1", count, items);
  }

  private Level level(LoopForm.Counted counted) {
    Long start = constant(counted.first());
    String first =
        start != null ? literal(start) : define("long", "first", source.edited(counted.first()));
    ExpressionTree amount = counted.step().amount();
    Long size = amount == null ? Long.valueOf(1) : constant(amount);
    boolean negated = counted.step().negated();
    String step;
    if (amount != null && size == null) {
      step =
          define(
              "long", "step", (negated ? "-(long) (%s)" : "%s").formatted(source.edited(amount)));
    } else if (size == null || size == 0 || (size > 0 != negated) != counted.up()) {
      throw new Mistake(
          source.start(counted.tree()), "the step of this shared loop does not lead to its bound");
    } else {
      step = literal(negated ? -size : size);
    }
    String count =
        "OmpRuntime.count%s(%s, %s, %s, %s)"
            .formatted(
                counted.up() ? "Up" : "Down",
                first,
                source.edited(counted.bound()),
                counted.inclusive(),
                step);
    return new Level(counted, first, step, define("long", "count", count), "");
  }

  private String schedule() {
    Clause clause = construct.directive().clause("schedule").orElse(null);
    String ordered = construct.directive().has("ordered") ? ".ordered()" : "";
    if (clause == null) {
      // In blocks, a thread could begin its ordered part only when the one before is done.
      return ordered.isEmpty() ? "" : ".schedule(OmpRuntime.STATIC, 1)" + ordered;
    }
    if (clause.mode().equals("runtime")) {
      return ".scheduleAtRuntime()" + ordered;
    }
    String chunk = names.expression(clause.expression(), construct.start());
    return ".schedule(OmpRuntime.%s%s)%s"
        .formatted(
            clause.mode().toUpperCase(Locale.ROOT),
            chunk.isEmpty() ? "" : ", " + define("long", "chunk", chunk),
            ordered);
  }

  private String define(String type, String word, String value) {
    String name = source.fresh(word);
    before.append("%s %s = %s; ".formatted(type, name, value));
    return name;
  }

  /** Returns the value of a literal or a constant, which the JIT should see as one. */
  private @Nullable Long constant(ExpressionTree tree) {
    VariableElement variable = source.variable(Source.bare(tree));
    Object value =
        Source.bare(tree) instanceof LiteralTree literal
            ? literal.getValue()
            : variable == null ? null : variable.getConstantValue();
    return value instanceof Integer || value instanceof Long ? ((Number) value).longValue() : null;
  }

  private static String literal(long value) {
    return value + (value == (int) value ? "" : "L");
  }

  private static boolean isLiteral(String code) {
    return code.matches("-?\\d+L?");
  }
}
