package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into bytes and back. Null is no bytes. Otherwise the first byte tells the form: a
 * primitive's code before a packed array, {@link #STRING} before packed chars, or the start of a
 * Java serialization stream.
 */
public final class ObjectCodec {
  private static final int STRING = Primitive.COUNT;

  private ObjectCodec() {}

  /** Returns an object's bytes. */
  public static byte[] encode(@Nullable Object value) {
    if (value == null) return new byte[0];
    if (value instanceof String text) return packed(STRING, text.toCharArray(), Primitive.CHAR);
    Primitive element = Primitive.ofArray(value);
    if (element != null) return packed(element.code(), value, element);
    var bytes = new ByteArrayOutputStream();
    try (var out = new Output(bytes)) {
      out.writeObject(value);
    } catch (NotSerializableException e) {
      throw failure("cannot send a " + e.getMessage() + ": it is not Serializable or a record", e);
    } catch (IOException | StackOverflowError e) {
      throw failure("cannot send a " + value.getClass().getTypeName() + ": " + reason(e), e);
    }
    return bytes.toByteArray();
  }

  private static byte[] packed(int form, Object array, Primitive element) {
    long size = (long) Array.getLength(array) * element.size;
    if (size >= Sizes.LONGEST_ARRAY) {
      throw new MpiException(
          ErrorClass.COUNT, "an object of " + size + " bytes is over 2 GiB; send it as a Buf");
    }
    byte[] bytes = new byte[1 + (int) size];
    bytes[0] = (byte) form;
    Memory.move(array, 0, size, MemorySegment.ofArray(bytes), 1, true);
    return bytes;
  }

  /**
   * Rebuilds an object from the declared type's classes and plain JDK values.
   *
   * @param filter has the first word on each class, or is null
   * @param anchors classes of the application, whose neighbours are admitted too
   */
  @SuppressWarnings("unchecked") // A primitive's Class<T> has its box as T.
  public static <T> @Nullable T decode(
      byte[] bytes, Class<T> declared, @Nullable ObjectInputFilter filter, List<Class<?>> anchors) {
    Object value = bytes.length == 0 ? null : unpacked(bytes);
    if (value == null && bytes.length > 0) {
      value = deserialize(bytes, new Admission(declared, anchors, filter, bytes.length));
    }
    Class<?> expected =
        declared.isPrimitive() ? MethodType.methodType(declared).wrap().returnType() : declared;
    if (value == null || expected.isInstance(value)) return (T) value;
    throw failure(
        "expected " + declared.getTypeName() + ", but got " + value.getClass().getTypeName(), null);
  }

  /** Returns null unless the bytes are a packed string or array. */
  private static @Nullable Object unpacked(byte[] bytes) {
    int form = bytes[0];
    if (form < 0 || form > STRING) return null;
    Primitive element = form == STRING ? Primitive.CHAR : Primitive.withCode(form);
    int size = bytes.length - 1;
    if (size % element.size != 0) return null;
    Object array = element.newArray(size / element.size);
    Memory.move(array, 0, size, MemorySegment.ofArray(bytes), 1, false);
    return form == STRING ? new String((char[]) array) : array;
  }

  private static @Nullable Object deserialize(byte[] bytes, Admission admission) {
    try (var in = new Input(bytes, admission)) {
      Object value = in.readObject();
      if (in.mayHaveCycle) RecordForm.requireNoneIn(value);
      return value;
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
      String refusal = admission.refusal();
      throw failure(refusal != null ? refusal : "cannot rebuild an object: " + reason(e), e);
    }
  }

  private static String reason(Throwable e) {
    return e instanceof StackOverflowError ? "it is nested too deeply" : e.toString();
  }

  private static MpiException failure(String message, @Nullable Throwable cause) {
    return new MpiException(ErrorClass.TYPE, message, cause);
  }

  private static final class Output extends ObjectOutputStream {
    Output(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
      return RecordForm.standInFor(value);
    }
  }

  private static final class Input extends ObjectInputStream {
    private final Admission admission;
    private boolean mayHaveCycle;

    Input(byte[] bytes, Admission admission) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.admission = admission;
      enableResolveObject(true);
      // What the JVM's own filter rejects stays rejected.
      setObjectInputFilter(ObjectInputFilter.merge(admission, getObjectInputFilter()));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      Class<?> found = admission.find(description.getName());
      return found != null ? found : super.resolveClass(description);
    }

    @Override
    protected Object resolveObject(Object value) throws IOException {
      if (!(value instanceof RecordForm form)) return value;
      mayHaveCycle |= form.reachesMutableObjects();
      return form.rebuild();
    }
  }
}
