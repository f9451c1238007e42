package dev.cohort.omp.analysis;

import com.sun.source.tree.Tree;
import javax.lang.model.element.VariableElement;

/**
 * A mention of a local variable, a static field, or a field of {@code this}.
 *
 * @param variable the variable
 * @param position where it is; for a clause, where its directive is
 * @param tree the name; for a clause, its construct's statement
 * @param access what is done
 */
public record Use(VariableElement variable, int position, Tree tree, Access access) {
  /** What is done to a variable. */
  public enum Access {
    READ,
    ASSIGN,
    /** Reads and then writes. */
    UPDATE,
    /** A clause writes it, while the team waits. */
    STORE
  }

  boolean writes() {
    return access != Access.READ;
  }
}
