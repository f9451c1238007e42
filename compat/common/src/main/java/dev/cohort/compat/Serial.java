package dev.cohort.compat;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.jspecify.annotations.Nullable;

/** Java serialization, for attributes and packed objects. */
public final class Serial {
  private Serial() {}

  /** Returns an object's bytes. */
  public static byte[] write(@Nullable Object object) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.ARG, "cannot serialize an object: " + e, e);
    }
    return bytes.toByteArray();
  }

  /** Rebuilds an object, unless a filter or the JVM's own rejects one of its classes. */
  public static @Nullable Object read(byte[] bytes, @Nullable ObjectInputFilter filter) {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      if (filter != null) {
        in.setObjectInputFilter(ObjectInputFilter.merge(filter, in.getObjectInputFilter()));
      }
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new MpiException(ErrorClass.TYPE, "cannot deserialize an object: " + e, e);
    }
  }
}
