package dev.cohort.omp.cluster.flow;

import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import org.jspecify.annotations.Nullable;

/**
 * What a variable or a place on the stack holds, in terms of how it was computed. Equal values are
 * the same at run time. A position is an index among a method's code elements.
 */
public sealed interface Value {
  /** An int. */
  record Constant(int value) implements Value {}

  /** Nothing is known of it, but that it is itself. */
  record Unknown(int serial) implements Value {}

  /** What a variable that a loop assigns holds at the start of the current iteration. */
  record Carried(int loopStart, int slot) implements Value {}

  /** The result of an operator or a conversion. One with a single operand has it twice. */
  record Arithmetic(Opcode operator, Value left, Value right, int size) implements Value {}

  /** The result of {@code Math.max} or {@code Math.min}. */
  record Extreme(boolean greatest, Value left, Value right, int size) implements Value {}

  /** What was read from a field at a position. A static one has no owner. */
  record Field(int at, FieldInstruction access, @Nullable Value owner) implements Value {}

  /** What was read from an array at a position. */
  record Element(int at, TypeKind type, Value array, Value index) implements Value {}

  /** An array's length. */
  record Length(Value array) implements Value {}

  /** An array that was made at a position. */
  record NewArray(int at, Value length) implements Value {}

  /** Returns the number of its nodes. */
  default int size() {
    return switch (this) {
      case Field field -> 1 + (field.owner == null ? 0 : field.owner.size());
      case Element element -> 1 + element.array.size() + element.index.size();
      case Length length -> 1 + length.array.size();
      default -> 1;
    };
  }

  /** Returns a key that is equal for values computed alike, wherever their reads were made. */
  default String form() {
    return switch (this) {
      case Arithmetic it -> it.operator + "(" + it.left.form() + "," + it.right.form() + ")";
      case Extreme it -> it.greatest + "(" + it.left.form() + "," + it.right.form() + ")";
      case Field it ->
          (it.owner == null ? "" : it.owner.form())
              + "."
              + it.access.owner().asInternalName()
              + "."
              + it.access.name();
      case Element it -> it.array.form() + "[" + it.index.form() + "]";
      case Length it -> it.array.form() + ".length";
      case Constant it -> "#" + it.value;
      case Unknown it -> "?" + it.serial;
      case Carried it -> "@" + it.loopStart + ":" + it.slot;
      case NewArray it -> "new" + it.at;
    };
  }
}
