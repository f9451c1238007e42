package dev.cohort.omp.cluster;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The main class of every rank of a translated program that runs across nodes. */
public final class ClusterMain {
  private ClusterMain() {}

  /** Takes the program's main class, and then the program's arguments. */
  public static void main(String[] words) throws Throwable {
    if (words.length == 0) {
      throw new IllegalArgumentException("name the program's main class after ClusterMain");
    }
    String[] arguments = Arrays.copyOfRange(words, 1, words.length);
    Comm world = Mpi.init();
    if (world.size() == 1) {
      Mpi.finish();
      call(Class.forName(words[0], false, ClassLoader.getSystemClassLoader()), arguments);
      Node.report(1, new long[Count.values().length], List.of());
      return;
    }
    Node node = new Node(world, ClassLoader.getSystemClassLoader(), Mpi::finish);
    node.relayOutput();
    run(node, words[0], arguments);
  }

  static void run(Node node, String program, String[] arguments) throws Throwable {
    Thread.currentThread().setContextClassLoader(node.loader());
    node.run(() -> call(Class.forName(program, false, node.loader()), arguments));
  }

  /** Calls the method that the {@code java} command would. */
  private static void call(Class<?> program, String[] arguments) throws Throwable {
    Method main =
        Stream.concat(
                Stream.<Class<?>>iterate(program, Objects::nonNull, Class::getSuperclass)
                    .flatMap(type -> Stream.of(type.getDeclaredMethods())),
                Stream.of(program.getMethods()))
            .filter(ClusterMain::isMain)
            .reduce(
                (one, other) -> other.getParameterCount() > one.getParameterCount() ? other : one)
            .orElseThrow(
                () -> new IllegalArgumentException(program.getName() + " has no main method"));
    main.setAccessible(true);
    try {
      Object instance = null;
      if (!Modifier.isStatic(main.getModifiers())) {
        Constructor<?> constructor = program.getDeclaredConstructor();
        constructor.setAccessible(true);
        instance = constructor.newInstance();
      }
      main.invoke(instance, Arrays.copyOf(new Object[] {arguments}, main.getParameterCount()));
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }

  private static boolean isMain(Method method) {
    return method.getName().equals("main")
        && !Modifier.isPrivate(method.getModifiers())
        && (method.getParameterCount() == 0
            || Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class}));
  }
}
