package dev.cohort.omp.emit;

import dev.cohort.omp.analysis.Analysis;
import dev.cohort.omp.analysis.Use;
import dev.cohort.omp.analysis.Variables;
import dev.cohort.omp.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import javax.lang.model.element.VariableElement;

/** What stands in a variable's place in each part of the translated file. */
final class Names {
  /** Follows the name of an array that holds a variable for a lambda to assign. */
  static final String CELL = "[0]";

  private record Rename(VariableElement variable, int start, int end, String name) {}

  private final Source source;
  private final Analysis analysis;
  private final List<Rename> renames = new ArrayList<>();

  Names(Source source, Analysis analysis) {
    this.source = source;
    this.analysis = analysis;
  }

  void rename(VariableElement variable, int start, int end, String name) {
    renames.add(new Rename(variable, start, end, name));
  }

  /** Returns the code for a variable at a position. */
  String at(VariableElement variable, int position) {
    String suffix = analysis.isThreadPrivate(variable) ? ThreadPrivates.ACCESS : "";
    return renamed(variable, position).orElseGet(() -> written(variable, position) + suffix);
  }

  /** A field that is hidden, or another class's, is spelled as in its next use. */
  private String written(VariableElement variable, int position) {
    String name = variable.getSimpleName().toString();
    if (variable.getKind().isField()
        && !variable.equals(analysis.variables().find(name, position))) {
      for (Use use : analysis.variables().uses()) {
        if (use.variable().equals(variable) && use.position() > position) {
          return use.tree().toString();
        }
      }
    }
    return name;
  }

  /** Tells whether the code for a variable at a position is a plain local. */
  boolean isLocal(VariableElement variable, int position) {
    return renamed(variable, position)
        .map(name -> !name.endsWith(CELL))
        .orElse(!variable.getKind().isField());
  }

  boolean isCell(VariableElement variable, int position) {
    return renamed(variable, position).filter(name -> name.endsWith(CELL)).isPresent();
  }

  /** Returns the code for a clause's expression. */
  String expression(String text, int position) {
    return Variables.NAMES
        .matcher(text)
        .replaceAll(
            match -> {
              String name = match.group(1);
              VariableElement variable =
                  name == null ? null : analysis.variables().find(name, position);
              return Matcher.quoteReplacement(
                  variable == null ? match.group() : at(variable, position));
            });
  }

  /** Edits every use. */
  void apply() {
    for (Use use : analysis.variables().uses()) {
      renamed(use.variable(), use.position())
          .ifPresent(name -> source.edits().replace(use.position(), source.end(use.tree()), name));
    }
  }

  private Optional<String> renamed(VariableElement variable, int position) {
    return renames.stream()
        .filter(each -> each.variable.equals(variable))
        .filter(each -> each.start <= position && position < each.end)
        .max(Comparator.comparingInt(Rename::start))
        .map(Rename::name);
  }
}
