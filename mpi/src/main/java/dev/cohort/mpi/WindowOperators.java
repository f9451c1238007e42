package dev.cohort.mpi;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Protocol;
import dev.cohort.mpi.window.Vocabulary;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Names a window's operators and datatypes in a way that all its ranks understand. */
final class WindowOperators implements Vocabulary {
  private final List<Op<?>> operators =
      new CopyOnWriteArrayList<>(
          List.of(
              Op.SUM,
              Op.PRODUCT,
              Op.MIN,
              Op.MAX,
              Op.LOGICAL_AND,
              Op.LOGICAL_OR,
              Op.LOGICAL_XOR,
              Op.BITWISE_AND,
              Op.BITWISE_OR,
              Op.BITWISE_XOR,
              Op.MINLOC,
              Op.MAXLOC));

  private final Class<?> application;

  WindowOperators(Class<?> application) {
    this.application = application;
  }

  void register(Op<?> op) {
    operators.add(op);
  }

  int numberOf(Op<?> op) {
    int number = operators.indexOf(op);
    if (number < 0) {
      throw new MpiException(
          ErrorClass.OP,
          "the operator is not registered: all ranks must call the window's register first");
    }
    return number;
  }

  @Override
  public Reducer reducer(int operator, TypeMap type) {
    Protocol.require(operator >= 0 && operator < operators.size(), "an unknown operator");
    return operators.get(operator).reducer(type);
  }

  /** A primitive takes one byte, and any other datatype more. */
  static byte[] encode(Datatype<?> datatype) {
    int element = datatype.map.element();
    return Datatype.PREDEFINED.get(element).map == datatype.map
        ? new byte[] {(byte) element}
        : datatype.encode();
  }

  @Override
  public TypeMap type(byte[] encoded) {
    return encoded.length == 1
        ? TypeMap.ofElement(Byte.toUnsignedInt(encoded[0]))
        : DatatypeDecoder.decode(encoded, application.getClassLoader()).map;
  }
}
