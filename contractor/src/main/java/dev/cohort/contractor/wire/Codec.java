package dev.cohort.contractor.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into bytes and back, for the wire and the store. A value is a byte that says
 * whether it is there, and then its contents: a record's components in order, a collection's size
 * and elements, an enum's name. Where the declared type leaves the class open, its name is first.
 *
 * <p>Java's own serialization would double a client's start-up time.
 */
public final class Codec {
  private static final List<Class<?>> PLAIN = List.of(String.class, Boolean.class, byte[].class);
  private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Constructor<?>> CONSTRUCTORS = new ConcurrentHashMap<>();

  private Codec() {}

  /** Returns a record's bytes. */
  public static byte[] encode(Record value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      write(new DataOutputStream(bytes), value.getClass(), value);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot encode a " + value.getClass().getName(), e);
    }
    return bytes.toByteArray();
  }

  /** Returns the record that some bytes stand for. */
  public static <T extends Record> T decode(Class<T> type, byte[] bytes) throws IOException {
    try {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      return type.cast(requireNonNull(read(in, type)));
    } catch (EOFException | ReflectiveOperationException | RuntimeException e) {
      throw new IOException("a record of type " + type.getSimpleName() + " is damaged", e);
    }
  }

  private static void write(DataOutputStream out, Type type, @Nullable Object value)
      throws IOException, ReflectiveOperationException {
    out.writeBoolean(value != null);
    if (value != null && type == Object.class) {
      writeBytes(out, value.getClass().getName().getBytes(UTF_8));
    }
    if (value instanceof String text) {
      writeBytes(out, text.getBytes(UTF_8));
    } else if (value instanceof Number number) {
      out.writeLong(number.longValue());
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof byte[] bytes) {
      writeBytes(out, bytes);
    } else if (value instanceof Instant time) {
      out.writeLong(time.toEpochMilli());
    } else if (value instanceof Enum<?> constant) {
      writeBytes(out, constant.name().getBytes(UTF_8));
    } else if (value instanceof List<?> list) {
      out.writeInt(list.size());
      for (Object element : list) {
        write(out, argument(type, 0), element);
      }
    } else if (value instanceof Map<?, ?> map) {
      out.writeInt(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(out, argument(type, 0), entry.getKey());
        write(out, argument(type, 1), entry.getValue());
      }
    } else if (value != null) {
      for (RecordComponent component : componentsOf(value.getClass())) {
        write(out, component.getGenericType(), component.getAccessor().invoke(value));
      }
    }
  }

  private static @Nullable Object read(DataInputStream in, Type declared)
      throws IOException, ReflectiveOperationException {
    if (!in.readBoolean()) {
      return null;
    }
    if (declared instanceof ParameterizedType generic) {
      return readCollection(in, generic);
    }
    Class<?> type = declared == Object.class ? classNamed(readText(in)) : (Class<?>) declared;
    if (type == String.class) {
      return readText(in);
    } else if (type == long.class) {
      return in.readLong();
    } else if (type == int.class || type == Integer.class) {
      return Math.toIntExact(in.readLong());
    } else if (type == boolean.class || type == Boolean.class) {
      return in.readBoolean();
    } else if (type == byte[].class) {
      return readBytes(in);
    } else if (type == Instant.class) {
      return Instant.ofEpochMilli(in.readLong());
    } else if (type.isEnum()) {
      return type.getField(readText(in)).get(null);
    }
    RecordComponent[] components = componentsOf(type);
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = read(in, components[i].getGenericType());
    }
    return constructorOf(type).newInstance(values);
  }

  private static Object readCollection(DataInputStream in, ParameterizedType type)
      throws IOException, ReflectiveOperationException {
    List<Object> list = new ArrayList<>();
    Map<Object, Object> map = new LinkedHashMap<>();
    boolean isList = type.getRawType() == List.class;
    for (int left = in.readInt(); left > 0; left--) {
      Object first = requireNonNull(read(in, argument(type, 0)));
      if (isList) {
        list.add(first);
      } else {
        map.put(first, requireNonNull(read(in, argument(type, 1))));
      }
    }
    return isList ? Collections.unmodifiableList(list) : Collections.unmodifiableMap(map);
  }

  private static Class<?> classNamed(String name) throws ClassNotFoundException {
    Class<?> type = Class.forName(name, false, Codec.class.getClassLoader());
    if (!PLAIN.contains(type) && !(type.isRecord() && name.startsWith("dev.cohort.contractor."))) {
      throw new ClassNotFoundException(name);
    }
    return type;
  }

  private static RecordComponent[] componentsOf(Class<?> type) {
    RecordComponent[] components = COMPONENTS.get(type);
    if (components == null) {
      components = requireNonNull(type.getRecordComponents(), type.getName());
      for (RecordComponent component : components) {
        component.getAccessor().setAccessible(true);
      }
      COMPONENTS.put(type, components);
    }
    return components;
  }

  private static Constructor<?> constructorOf(Class<?> type) throws NoSuchMethodException {
    Constructor<?> constructor = CONSTRUCTORS.get(type);
    if (constructor == null) {
      RecordComponent[] components = componentsOf(type);
      Class<?>[] parameters = new Class<?>[components.length];
      for (int i = 0; i < parameters.length; i++) {
        parameters[i] = components[i].getType();
      }
      constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      CONSTRUCTORS.put(type, constructor);
    }
    return constructor;
  }

  private static Type argument(Type collection, int index) {
    return ((ParameterizedType) collection).getActualTypeArguments()[index];
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(readBytes(in), UTF_8);
  }

  static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] readBytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException();
    }
    return bytes;
  }
}
