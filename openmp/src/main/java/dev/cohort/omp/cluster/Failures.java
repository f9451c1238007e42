package dev.cohort.omp.cluster;

import dev.cohort.omp.cluster.guard.Guards;
import dev.cohort.omp.cluster.guard.Ranges;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Takes a worker's exception to the master. */
final class Failures {
  private Failures() {}

  /** Returns an exception's bytes. Those of its fields that cannot be serialized become null. */
  static byte[] pack(Throwable failure) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected @Nullable Object replaceObject(Object object) {
            Guards.useToRead(object, Ranges.ALL);
            return object instanceof Serializable ? object : null;
          }
        }) {
      out.writeObject(failure);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Throwable unpack(byte[] bytes, ClassLoader loader) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
            return Class.forName(type.getName(), false, loader);
          }
        }) {
      return (Throwable) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      return new IllegalStateException("a thread of another node failed", e);
    }
  }

  static String trace(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  /** Throws an exception as it is, as the region's own thread did. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <E extends Throwable> E rethrow(Throwable failure) throws E {
    throw (E) failure;
  }
}
