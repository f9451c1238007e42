package dev.cohort.mpi;

import dev.cohort.mpi.data.ObjectCodec;
import dev.cohort.mpi.data.Sizes;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns objects into messages and back, within one communicator's limits on their classes. */
final class ObjectMessages {
  private static final StackWalker STACK =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.DROP_METHOD_INFO));

  private final Class<?> application;
  private volatile @Nullable ObjectInputFilter filter;

  /** Who set the filter. It stands in for the caller on threads that run only Cohort's code. */
  private volatile Class<?> owner;

  ObjectMessages(Class<?> application) {
    this.application = application;
    owner = application;
  }

  ObjectMessages copy() {
    var copy = new ObjectMessages(application);
    copy.filter = filter;
    copy.owner = owner;
    return copy;
  }

  void allow(ObjectInputFilter filter) {
    this.filter = filter;
    owner = caller();
  }

  @Nullable ObjectInputFilter filter() {
    return filter;
  }

  /** Marks bytes as an object, so that neither is ever taken for the other kind of message. */
  static Buf<byte[]> wrap(byte[] bytes) {
    return new Buf<>(bytes, 0, bytes.length, Datatype.OBJECT);
  }

  /** Returns the message that carries an object's bytes. */
  static Buf<byte[]> message(@Nullable Object object, byte[] bytes) {
    return object instanceof Object[] array
        ? new Buf<>(bytes, 0, bytes.length, Datatype.objects(array.length))
        : wrap(bytes);
  }

  static byte[] encode(Comm comm, String call, @Nullable Object object) {
    try {
      return ObjectCodec.encode(object);
    } catch (MpiException e) {
      throw comm.raise(call, e);
    }
  }

  static byte[] allocate(String call, long bytes) {
    if (bytes > Sizes.LONGEST_ARRAY) {
      throw DataChecks.failure(ErrorClass.TYPE, call, bytes + " bytes are too many for an object");
    }
    return new byte[(int) bytes];
  }

  /** No bytes stand for null. */
  @SuppressWarnings("NullAway")
  <T extends @Nullable Object> T decode(
      Comm comm, String call, byte @Nullable [] bytes, Class<? super T> type) {
    try {
      return bytes == null ? null : this.<T>decoder(type).apply(bytes);
    } catch (MpiException e) {
      throw comm.raise(call, e);
    }
  }

  /** The caller's type arguments, as in {@code List<String>}, are trusted. */
  @SuppressWarnings({"unchecked", "NullAway"})
  <T extends @Nullable Object> Function<byte[], T> decoder(Class<? super T> type) {
    List<Class<?>> anchors = anchors(type);
    return bytes -> (T) ObjectCodec.decode(bytes, type, filter, anchors);
  }

  /** The application is where the program is, and where the call comes from. */
  private List<Class<?>> anchors(Class<?> type) {
    if (type == String.class || (type.isArray() && type.getComponentType().isPrimitive())) {
      return List.of(); // These hold no other objects, and walking the stack takes a microsecond.
    }
    return List.of(application, caller());
  }

  private Class<?> caller() {
    return STACK.walk(
        frames ->
            frames
                .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                .filter(c -> !c.getPackageName().equals(Comm.class.getPackageName()))
                .findFirst()
                .filter(c -> c.getClassLoader() != null)
                .orElse(owner));
  }
}
