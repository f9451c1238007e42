package mpi;

import dev.cohort.compat.Views;
import dev.cohort.mpi.Buf;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** The function of an {@link Op}: {@code MPI_User_function}. Override either method. */
public abstract class UserFunction {
  public UserFunction() {}

  /** Sets each of {@code count} instances in the array {@code inOutVec} to {@code in op inOut}. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(getClass().getName() + " overrides no call method");
  }

  /** The same on bytes in native order. Unless it is overridden, it calls the form on arrays. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Element element = datatype.element;
    int filled = in.remaining() / element.bytes;
    int length = Math.max(filled, count * datatype.getExtent());
    Object left = Array.newInstance(element.arrayType.getComponentType(), length);
    Object right = Array.newInstance(element.arrayType.getComponentType(), length);
    Buf<Object> result = Views.of(right, 0, filled, element.core);
    Views.of(left, 0, filled, element.core).unpack(Buf.of(in), 0);
    result.unpack(Buf.of(inOut), 0);
    call(left, right, count, datatype);
    result.pack(Buf.of(inOut), 0);
  }
}
