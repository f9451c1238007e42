package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/** The predefined operators, and the data to which each applies. */
public enum Operator {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  LOGICAL_AND,
  LOGICAL_OR,
  LOGICAL_XOR,
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  MINLOC,
  MAXLOC;

  static final int COUNT = values().length;

  // Races are benign: reducers are immutable.
  private static final @Nullable Reducer[] ON_PRIMITIVES = new Reducer[COUNT * Primitive.COUNT];

  int id() {
    return ordinal();
  }

  /** Binds this operator to a type, or throws if it does not apply. */
  public Reducer reducer(TypeMap type) {
    Primitive primitive = type.signature.primitive;
    if (primitive == null || type.records != null) return bind(type);
    int index = id() * Primitive.COUNT + type.element();
    Reducer reducer = ON_PRIMITIVES[index];
    if (reducer == null) {
      reducer = bind(type);
      ON_PRIMITIVES[index] = reducer;
    }
    return reducer;
  }

  /** Returns the reducer for a plain type if it works on single elements and has been bound. */
  public @Nullable Reducer knownOnElements(TypeMap plain) {
    Reducer known = ON_PRIMITIVES[id() * Primitive.COUNT + plain.element()];
    return known instanceof PrimitiveReducer ? known : null;
  }

  private Reducer bind(TypeMap type) {
    if (type.size() == 0) return new PrimitiveReducer(this, Primitive.BYTE);
    if (this == MINLOC || this == MAXLOC) {
      Reducer pairs = PairReducer.of(this, type);
      if (pairs == null) throw refusal(type, "pairs of a number and then an integral index");
      return pairs;
    }
    Primitive primitive = type.signature.primitive;
    if (compareTo(MAX) <= 0) {
      if (primitive == null || primitive == Primitive.BOOLEAN) {
        throw refusal(type, "numbers of one type");
      }
    } else if (compareTo(LOGICAL_XOR) <= 0) {
      if (primitive == null || primitive.isFloating()) {
        throw refusal(type, "booleans or integers of one type");
      }
    } else if (primitive == null || !primitive.isIntegral()) {
      throw refusal(type, "integers of one type");
    }
    return new PrimitiveReducer(this, primitive);
  }

  private MpiException refusal(TypeMap type, String wanted) {
    return new MpiException(
        ErrorClass.OP, "operator " + this + " does not apply to " + type + ": it takes " + wanted);
  }
}
