package dev.cohort.omp.cluster.replica;

import dev.cohort.omp.OmpLock;
import dev.cohort.omp.OmpNestLock;
import dev.cohort.omp.cluster.wire.Elements;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The instance fields or the static fields of a class, numbered alike on all nodes. */
final class Layout {
  /** The classes that are not the program's, but whose fields are all there is to them. */
  static final Set<Class<?>> PLAIN = Set.of(Object.class, OmpLock.class, OmpNestLock.class);

  private static final ClassValue<Layout> INSTANCES = layouts(false);
  private static final ClassValue<Layout> STATICS = layouts(true);

  final Field[] fields;

  /** Null for a reference. */
  final @Nullable Elements[] types;

  private final @Nullable Method factory;
  private @Nullable Field hash;

  private Layout(Class<?> type, boolean statics) {
    List<Field> all = new ArrayList<>();
    for (Class<?> each = type;
        each != null && each.getClassLoader() == type.getClassLoader() && each != Object.class;
        each = statics ? null : each.getSuperclass()) {
      Field[] declared = each.getDeclaredFields();
      Arrays.sort(declared, Comparator.comparing(Field::getName));
      Field.setAccessible(declared, true);
      for (Field field : declared) {
        if (field.getName().equals(Blank.HASH)) {
          hash = field;
        } else if (Modifier.isStatic(field.getModifiers()) == statics) {
          all.add(field);
        }
      }
    }
    fields = all.toArray(Field[]::new);
    types = new Elements[fields.length];
    for (int i = 0; i < fields.length; i++) {
      types[i] = fields[i].getType().isPrimitive() ? Elements.of(fields[i].getType()) : null;
    }
    factory = statics ? null : factoryOf(type);
  }

  private static ClassValue<Layout> layouts(boolean statics) {
    return new ClassValue<>() {
      @Override
      protected Layout computeValue(Class<?> type) {
        return new Layout(type, statics);
      }
    };
  }

  static Layout ofInstances(Class<?> type) {
    return INSTANCES.get(type);
  }

  static Layout ofStatics(Class<?> type) {
    return STATICS.get(type);
  }

  /** Returns the added method that makes a blank instance, if the class has one. */
  static @Nullable Method factoryOf(Class<?> type) {
    try {
      Method method = type.getDeclaredMethod(Blank.FACTORY, Blank.class);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** Returns the added field that keeps a copy's hash code, if the class has one. */
  static @Nullable Field hashFieldOf(Class<?> type) {
    return type.getModule().isNamed() ? null : ofInstances(type).hash;
  }

  static Object blank(Class<?> type, Blank blank) {
    Method factory = ofInstances(type).factory;
    return factory == null ? Recipe.empty(type) : call(factory, blank);
  }

  /** Calls an added static method. */
  static Object call(Method method, @Nullable Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (IllegalAccessException | InvocationTargetException e) {
      throw new LinkageError("cannot call " + method, e);
    }
  }

  /** Returns the number of the field that a name means in a class. */
  int indexOf(Class<?> seenFrom, String name) {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].getName().equals(name)
          && fields[i].getDeclaringClass().isAssignableFrom(seenFrom)) {
        return i;
      }
    }
    return -1;
  }

  @Nullable Object get(int index, @Nullable Object object) {
    try {
      return fields[index].get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + fields[index], e);
    }
  }

  void set(int index, @Nullable Object object, @Nullable Object value) {
    try {
      fields[index].set(object, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot write " + fields[index], e);
    }
  }

  /** Returns a field's name as a message gives it. */
  String name(int index) {
    return fields[index].getDeclaringClass().getSimpleName() + "." + fields[index].getName();
  }
}
