package dev.cohort.compat;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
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

  /** Rebuilds an object. */
  public static @Nullable Object read(byte[] bytes) {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new MpiException(ErrorClass.TYPE, "cannot deserialize an object: " + e, e);
    }
  }
}
