package dev.cohort.mpi.data;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a record in a serialization stream, so that the record need not be serializable. A
 * reference from inside a record back to it cannot be rebuilt. Java serialization silently makes it
 * null; here it leaves the form behind, which can be found.
 */
final class RecordForm implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final ClassValue<Boolean> SERIALIZES_ITSELF =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Serializable.class.isAssignableFrom(type)
              && (!type.getModule().isOpen(type.getPackageName(), RecordForm.class.getModule())
                  || Arrays.stream(type.getDeclaredMethods())
                      .anyMatch(method -> method.getName().equals("readResolve")));
        }
      };

  /** Fields travel in alphabetical order. This comes first, as it decides which values to admit. */
  private final Class<?> type;

  @SuppressWarnings("serial") // The stream reports a component that is not serializable.
  private final @Nullable Object[] values;

  private RecordForm(Record record) throws IOException {
    type = record.getClass();
    RecordComponent[] parts = type.getRecordComponents();
    values = new Object[parts.length];
    try {
      for (int i = 0; i < parts.length; i++) {
        values[i] = Records.accessor(parts[i]).invoke(record);
      }
    } catch (ReflectiveOperationException e) {
      throw invalid(e);
    }
  }

  /** Returns what a stream holds for an object: a record's form, or else the object itself. */
  static Object standInFor(Object value) throws IOException {
    return value instanceof Record record && !SERIALIZES_ITSELF.get(record.getClass())
        ? new RecordForm(record)
        : value;
  }

  /** Throws if a form that was never rebuilt can be reached from an object. */
  static void requireNoneIn(@Nullable Object root) throws IOException {
    final class Search extends ObjectOutputStream {
      Search() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
      }

      @Override
      protected Object replaceObject(Object value) throws IOException {
        if (value instanceof RecordForm form) throw form.cyclic();
        return standInFor(value);
      }
    }
    try (var search = new Search()) {
      search.writeObject(root);
    }
  }

  /** Returns whether a cycle could pass through this, which takes a part that can change. */
  boolean reachesMutableObjects() {
    for (Object part : values) {
      boolean fixed =
          part == null
              || part instanceof Record
              || part instanceof String
              || part instanceof Enum
              || part instanceof Boolean
              || part instanceof Character
              || Primitive.ofArray(part) != null
              || (part instanceof Number && part.getClass().getClassLoader() == null);
      if (!fixed) return true;
    }
    return false;
  }

  Object rebuild() throws IOException {
    if (!type.isRecord()) throw new InvalidObjectException(type + " is not a record");
    for (Object part : values) {
      if (part instanceof RecordForm form) throw form.cyclic();
    }
    try {
      return Records.constructor(type).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw invalid(e);
    }
  }

  private IOException cyclic() {
    return new InvalidObjectException(
        "the record " + type.getName() + " refers back to itself; make it a class");
  }

  private IOException invalid(ReflectiveOperationException e) {
    Throwable cause = e.getCause() != null ? e.getCause() : e;
    return new InvalidObjectException(type.getName() + " threw " + cause, cause);
  }
}
