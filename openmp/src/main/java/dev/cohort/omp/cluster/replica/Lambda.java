package dev.cohort.omp.cluster.replica;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The class of a program's lambda: what its instances capture, and how to make another. */
final class Lambda {
  private static final ClassValue<Optional<Lambda>> ALL =
      new ClassValue<>() {
        @Override
        protected Optional<Lambda> computeValue(Class<?> type) {
          return Optional.ofNullable(find(type));
        }
      };

  /** The added method that takes the captured values. */
  final Method factory;

  private final Layout layout;

  /** The field of each captured value. */
  private final int[] fields;

  private final String[] names;

  private Lambda(Class<?> type, Method factory) {
    this.factory = factory;
    layout = Layout.ofInstances(type);
    fields = new int[factory.getParameterCount()];
    Arrays.setAll(fields, i -> layout.indexOf(type, "arg$" + (i + 1)));
    names = Arrays.stream(factory.getParameters()).map(Lambda::nameOf).toArray(String[]::new);
  }

  /** Returns null if the class is not one of the program's lambdas. */
  static @Nullable Lambda of(Class<?> type) {
    return ALL.get(type).orElse(null);
  }

  /** Each site has a class of its own, so a sample from each factory shows which made this one. */
  private static @Nullable Lambda find(Class<?> type) {
    int suffix = type.getName().indexOf("$$Lambda");
    if (!type.isHidden() || suffix < 0 || type.getModule().isNamed()) {
      return null;
    }
    Class<?> host = Values.load(type.getName().substring(0, suffix), type.getClassLoader());
    for (Method method : host.getDeclaredMethods()) {
      if (method.getName().startsWith(Blank.LAMBDA)
          && method.getReturnType().isAssignableFrom(type)
          && method.getParameterCount() == Layout.ofInstances(type).fields.length) {
        method.setAccessible(true);
        Object[] zeros = Arrays.stream(method.getParameterTypes()).map(Lambda::zero).toArray();
        if (Layout.call(method, zeros).getClass() == type) {
          return new Lambda(type, method);
        }
      }
    }
    return null;
  }

  private static @Nullable Object zero(Class<?> type) {
    return Array.get(Array.newInstance(type, 1), 0);
  }

  int captures() {
    return fields.length;
  }

  @Nullable Object[] captured(Object lambda) {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = layout.get(fields[i], lambda);
    }
    return values;
  }

  /** Returns the name of a captured variable, without what the translator has added to it. */
  String name(int capture) {
    return names[capture];
  }

  private static String nameOf(Parameter capture) {
    String name = capture.getName();
    return name.indexOf('$') > 0 ? name.substring(0, name.indexOf('$')) : name;
  }
}
