package dev.cohort.omp.emit;

import java.util.Locale;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Pieces of Java that depend on a variable's type. */
final class Code {
  private Code() {}

  static TypeKind kindOf(VariableElement variable) {
    return variable.asType().getKind();
  }

  /** Returns the keyword of a primitive variable's type. */
  static String primitive(VariableElement variable) {
    return kindOf(variable).name().toLowerCase(Locale.ROOT);
  }

  /** Returns the value that a field of the variable's type starts with. */
  static String zero(VariableElement variable) {
    TypeKind kind = kindOf(variable);
    return kind == TypeKind.BOOLEAN ? "false" : kind.isPrimitive() ? "0" : "null";
  }

  /** Returns an array that holds one value of the variable's type. */
  static String cell(VariableElement variable, String value) {
    return kindOf(variable).isPrimitive()
        ? "new %s[] {%s}".formatted(primitive(variable), value)
        : "OmpRuntime.cell(%s)".formatted(value);
  }
}
