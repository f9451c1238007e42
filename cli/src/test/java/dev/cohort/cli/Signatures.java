package dev.cohort.cli;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All that another package's code can rely on in a class, found by reflection, a fact a line. */
final class Signatures {
  private Signatures() {}

  static Set<String> of(Class<?> type) throws IllegalAccessException {
    Set<String> facts = new TreeSet<>();
    facts.add(type.isInterface() ? "is an interface" : "is a class");
    if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed()) {
      facts.add("is open");
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      facts.add("new" + parameters(constructor));
    }
    for (Field field : type.getFields()) {
      addField(field, facts);
    }
    for (Class<?> owner = type; owner != null && owner != Object.class; ) {
      facts.add("extends " + name(owner));
      Stream.of(owner.getInterfaces()).forEach(each -> facts.add("implements " + name(each)));
      for (Method method : owner.getDeclaredMethods()) {
        int flags =
            method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC);
        String result = name(method.getReturnType());
        facts.add(
            Modifier.toString(flags) + " " + result + " " + method.getName() + parameters(method));
      }
      owner = owner.getSuperclass();
    }
    return facts;
  }

  private static void addField(Field field, Set<String> facts) throws IllegalAccessException {
    boolean isStatic = Modifier.isStatic(field.getModifiers());
    String declared = (isStatic ? "static " : "") + name(field.getType()) + " " + field.getName();
    facts.add(declared);
    if (!Modifier.isFinal(field.getModifiers())) {
      facts.add(declared + " is assignable");
    }
    if (isStatic && field.getType().isPrimitive()) {
      facts.add(declared + " = " + field.get(null));
    }
  }

  /** An unchecked exception makes no difference to a caller. */
  private static String parameters(Executable member) {
    return Stream.of(member.getParameterTypes())
            .map(Signatures::name)
            .collect(joining(", ", "(", ")"))
        + Stream.of(member.getExceptionTypes())
            .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
            .map(thrown -> " throws " + name(thrown))
            .collect(joining());
  }

  private static String name(Class<?> type) {
    return type.getTypeName().replaceFirst("^(mpi|java\\.lang)\\.", "");
  }
}
