package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a launched rank. It starts the {@link Lifeline} before the program's first line
 * runs, so that no rank outlives its launcher, and it reports whatever the program throws.
 */
public final class RankMain {
  /** What to tell the user of a program that needs a facade. */
  public static final String NEEDS_API =
      "the program uses package mpi: give cohort run --api openmpi if it was written for Open MPI,"
          + " or --api mpj if for MPJ Express";

  /** If this property is true, main gets its rank and the job's size before its arguments. */
  private static final String RANK_FIRST = "cohort.rankFirst";

  private RankMain() {}

  /** Takes the program's main class, and then the program's arguments. */
  public static void main(String[] words) {
    OwnLauncher launcher = begin();
    Class<?> program = load(words[0], launcher);
    try {
      call(program, arguments(words));
    } catch (Throwable e) {
      throw launcher.abort(1, explained(e));
    }
  }

  /** Runs as an agent before a main class in a module, which only the JVM may call. */
  public static void premain(String mainClass) {
    load(mainClass, begin());
  }

  private static String[] arguments(String[] words) {
    List<String> arguments = new ArrayList<>(Arrays.asList(words).subList(1, words.length));
    if (Boolean.getBoolean(RANK_FIRST)) {
      Assignment own = assignment();
      arguments.addAll(0, List.of(Integer.toString(own.rank()), Integer.toString(own.size())));
    }
    return arguments.toArray(new String[0]);
  }

  private static Throwable explained(Throwable failure) {
    String missing = failure instanceof NoClassDefFoundError ? failure.getMessage() : null;
    return missing != null && missing.matches("mpi/\\w+")
        ? cannotStart("there is no class " + missing.replace('/', '.') + "; " + NEEDS_API)
        : failure;
  }

  private static Assignment assignment() {
    return Objects.requireNonNull(Assignment.ofThisProcess(), "only the launcher starts a rank");
  }

  private static OwnLauncher begin() {
    Assignment assignment = assignment();
    OwnLauncher launcher = OwnLauncher.of(assignment);
    if (!assignment.binding().isEmpty()) {
      try {
        Processors.bindTo(assignment.binding());
      } catch (IOException e) {
        throw launcher.abort(1, cannotStart(String.valueOf(e.getMessage())));
      }
    }
    return launcher;
  }

  private static Class<?> load(String name, OwnLauncher launcher) {
    try {
      return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException e) {
      String hint = new File(name + ".java").isFile() ? "; to run its source, add .java" : "";
      throw launcher.abort(
          1, cannotStart("there is no class " + name + " on the class path" + hint));
    } catch (RuntimeException | Error e) {
      throw launcher.abort(1, explained(e));
    }
  }

  /** Calls the method that the {@code java} command would: section 12.1.4 of the language. */
  private static void call(Class<?> program, String[] arguments) throws Throwable {
    Method main = findMain(program, String[].class);
    if (main == null) {
      main = findMain(program);
    }
    if (main == null) {
      throw cannotStart(program.getName() + " has no main method");
    }
    Class.forName(program.getName(), true, program.getClassLoader());
    Object instance = Modifier.isStatic(main.getModifiers()) ? null : instantiate(program);
    main.setAccessible(true);
    // Method.invoke would first generate several classes.
    MethodHandle handle = MethodHandles.lookup().unreflect(main).asFixedArity();
    handle = instance == null ? handle : handle.bindTo(instance);
    if (main.getParameterCount() == 0) {
      handle.invokeExact();
    } else {
      handle.invokeExact(arguments);
    }
  }

  private static Object instantiate(Class<?> program) throws Throwable {
    for (Constructor<?> constructor : program.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0
          && !Modifier.isPrivate(constructor.getModifiers())
          && !Modifier.isAbstract(program.getModifiers())) {
        constructor.setAccessible(true);
        return MethodHandles.lookup().unreflectConstructor(constructor).invoke();
      }
    }
    throw cannotStart(
        program.getName()
            + " has a main method that is not static, so it must be a concrete class with a"
            + " constructor that takes no arguments and is not private");
  }

  private static MpiException cannotStart(String why) {
    return new MpiException(ErrorClass.PROC_ABORTED, why);
  }

  private static @Nullable Method findMain(@Nullable Class<?> type, Class<?>... parameters) {
    if (type == null) {
      return null;
    }
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("main")
          && method.getReturnType() == void.class
          && !Modifier.isPrivate(method.getModifiers())
          && Arrays.equals(method.getParameterTypes(), parameters)) {
        return method;
      }
    }
    Method inherited = findMain(type.getSuperclass(), parameters);
    for (Class<?> implemented : type.getInterfaces()) {
      Method candidate = inherited == null ? findMain(implemented, parameters) : null;
      if (candidate != null && candidate.isDefault()) {
        inherited = candidate;
      }
    }
    return inherited;
  }
}
