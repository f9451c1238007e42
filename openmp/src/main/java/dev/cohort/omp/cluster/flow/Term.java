package dev.cohort.omp.cluster.flow;

import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How to compute something before a loop, in a way that cannot throw. */
public sealed interface Term {
  /** An int. */
  record Constant(int value) implements Term {}

  /** A variable's value. */
  record Local(TypeKind type, int slot) implements Term {}

  /** An operator on two ints. */
  record Operation(Opcode operator, Term left, Term right) implements Term {}

  /** A field's value, or zero if its owner is null. A static one has no owner. */
  record Field(FieldInstruction access, @Nullable Term owner) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Field field
          && access.field().equals(field.access.field())
          && Objects.equals(owner, field.owner);
    }

    @Override
    public int hashCode() {
      return access.name().stringValue().hashCode();
    }
  }

  /** A call of one of the static methods of {@code Ranges}. */
  record Call(String method, List<Term> arguments) implements Term {}
}
