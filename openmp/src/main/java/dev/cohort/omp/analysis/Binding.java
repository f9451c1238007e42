package dev.cohort.omp.analysis;

import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** How a construct treats a variable from outside it. */
public final class Binding {
  /** What the construct's code gets. */
  public enum Role {
    /** The variable itself. */
    SHARED,
    /** A copy of its value, and of an array's elements. */
    PRIVATE,
    /** A copy of its value, which is all that a task takes by default. */
    CAPTURED,
    /** A partial result. */
    REDUCTION,
    /** A shared loop's counter. */
    COUNTER,
    /** A threadprivate field, which first gets the master's value. */
    COPYIN,
    /** Its own variable, which finally gets the value of the thread that ran the single. */
    COPYPRIVATE
  }

  final VariableElement variable;
  Role role;

  /** The clause that names it, or nothing. */
  String clause = "";

  String operator = "";
  boolean last;
  boolean used;
  boolean written;
  int conflicts;

  Binding(VariableElement variable, Role role) {
    this.variable = variable;
    this.role = role;
  }

  /** Returns the variable. */
  public VariableElement variable() {
    return variable;
  }

  /** Returns what the construct's code gets. */
  public Role role() {
    return role;
  }

  /** Returns a reduction's operator. */
  public String operator() {
    return operator;
  }

  /** Tells whether the variable gets the value of the last iteration or section. */
  public boolean isLast() {
    return last;
  }

  /** Tells whether the construct assigns the variable itself, and not just its elements. */
  public boolean isWritten() {
    return written;
  }

  /** Returns the uses of the field itself that would miss its copy; see {@link FieldCopies}. */
  public int conflicts() {
    return conflicts;
  }

  /** Tells whether the variable is an array. */
  public boolean isArray() {
    return ThreadPrivateFields.typeOf(variable).getKind() == TypeKind.ARRAY;
  }

  /** Tells whether the construct's code has a variable of its own in this one's place. */
  public boolean isPrivatised() {
    return role != Role.SHARED && role != Role.COPYIN && role != Role.COPYPRIVATE;
  }

  /** Tells whether the construct's end assigns the outer variable. */
  public boolean assignsOuter() {
    return role == Role.REDUCTION
        ? !isArray()
        : (last || role == Role.COPYPRIVATE) && (written || !isArray());
  }
}
