package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.cluster.wire.Elements;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the writer and the reader of values have in common, and walks among objects. */
final class Values {
  /** What comes first in a value. */
  enum Tag {
    NULL,
    /** An object's number. */
    SHARED,
    /** It is on another node, and cannot leave it. */
    ABSENT,
    BOX,
    STRING,
    CLASS,
    ENUM,
    LAMBDA,
    OUT,
    ERR,
    /** An array that the reader gets a private copy of. */
    COPY
  }

  static final Tag[] TAGS = Tag.values();
  static final Elements[] ELEMENTS = Elements.values();

  private static final @Nullable Object[] NONE = {};

  private static final ClassValue<Method[]> METHODS =
      new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
          return type.getDeclaredMethods();
        }
      };

  private Values() {}

  static Class<?> load(String name, @Nullable ClassLoader loader) {
    Class<?> primitive = Class.forPrimitiveName(name);
    try {
      return primitive != null ? primitive : Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      throw new LinkageError("another node has the class " + name + ", and this one has not", e);
    }
  }

  /** Returns an added method, whose name is unique in its class. */
  static Method method(Class<?> owner, String name) {
    for (Method each : METHODS.get(owner)) {
      if (each.getName().equals(name)) {
        each.setAccessible(true);
        return each;
      }
    }
    throw new LinkageError("the nodes have different versions of " + owner.getName());
  }

  /** Returns whether a variable that held one value and holds another is unchanged. */
  static boolean same(@Nullable Object one, @Nullable Object other) {
    return one == other || (one != null && Elements.ofBox(one) != null && one.equals(other));
  }

  /** Returns the objects that one refers to, as far as they can be seen. */
  static @Nullable Object[] children(Object object, Shape shape) {
    return switch (shape) {
      case REFERENCES -> (Object[]) object;
      case FIELDS -> references(Layout.ofInstances(object.getClass()), object);
      case STATICS -> references(Layout.ofStatics((Class<?>) object), null);
      case LAMBDA -> Objects.requireNonNull(Lambda.of(object.getClass())).captured(object);
      case REBUILT -> {
        @Nullable Object[] parts = Objects.requireNonNull(Recipe.of(object)).parts().apply(object);
        @Nullable Object[] contents = Objects.requireNonNullElse(Recipe.contents(object), NONE);
        @Nullable Object[] both = Arrays.copyOf(parts, parts.length + contents.length);
        System.arraycopy(contents, 0, both, parts.length, contents.length);
        yield both;
      }
      default -> NONE;
    };
  }

  private static @Nullable Object[] references(Layout layout, @Nullable Object object) {
    @Nullable Object[] all = new Object[layout.fields.length];
    Arrays.setAll(all, i -> layout.types[i] == null ? layout.get(i, object) : null);
    return all;
  }

  /** Returns the objects with identity that the roots lead to, through those that it may enter. */
  static Set<Object> reachable(@Nullable Object[] roots, Predicate<Object> enters) {
    Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<@Nullable Object[]> open = new ArrayDeque<>();
    open.add(roots);
    while (!open.isEmpty()) {
      for (Object each : open.remove()) {
        Shape shape = Shape.of(each);
        if (each != null && shape != Shape.VALUE && found.add(each) && enters.test(each)) {
          open.add(children(each, shape));
        }
      }
    }
    return found;
  }
}
