package dev.cohort.omp.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.omp.Omp;
import java.io.File;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiled sources, whose static methods that take nothing and return an object are the cases. */
public record Programs(ClassLoader loader, List<String> classes) {
  private static final Path RUNTIME =
      new File(Omp.class.getProtectionDomain().getCodeSource().getLocation().getPath()).toPath();

  static Path resource(String name) throws Exception {
    return Path.of(Programs.class.getResource("/" + name).toURI());
  }

  static Translator translator(Translator.Mode mode) {
    return new Translator(List.of(RUNTIME), List.of(), List.of(), UTF_8, mode);
  }

  public static Programs serial(List<Path> files, Path output) throws Exception {
    Map<Path, String> texts = new LinkedHashMap<>();
    for (Path file : files) {
      texts.put(file, Files.readString(file));
    }
    return compile(texts, output);
  }

  public static Programs translated(List<Path> files, Translator.Mode mode, Path output)
      throws Exception {
    return compile(translator(mode).translate(files), output);
  }

  static Programs compile(Map<Path, String> texts, Path output) throws Exception {
    StringWriter messages = new StringWriter();
    List<String> options =
        List.of(
            "-g",
            "-proc:none",
            "-cp",
            RUNTIME + File.pathSeparator + output,
            "-d",
            output.toString());
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(messages, null, null, options, null, Translator.asSources(texts))
            .call();
    assertThat(compiled).as(messages::toString).isTrue();
    return new Programs(
        new URLClassLoader(new URL[] {output.toUri().toURL()}, Omp.class.getClassLoader()),
        texts.keySet().stream()
            .map(file -> file.getFileName().toString().replace(".java", ""))
            .toList());
  }

  /** Returns the cases' names, as {@code Class.method}. */
  List<String> cases() throws Exception {
    Stream.Builder<String> names = Stream.builder();
    for (String name : classes) {
      for (Method method : loader.loadClass(name).getDeclaredMethods()) {
        if (Modifier.isStatic(method.getModifiers())
            && !method.isSynthetic()
            && method.getParameterCount() == 0
            && method.getReturnType() == Object.class) {
          names.add(name + "." + method.getName());
        }
      }
    }
    return names.build().sorted(Comparator.naturalOrder()).toList();
  }

  /** Runs a case on a thread of its own, and returns its result or its exception as text. */
  String run(String name, int threads) throws Exception {
    String[] parts = name.split("\\.", 2);
    Method method = loader.loadClass(parts[0]).getDeclaredMethod(parts[1]);
    method.setAccessible(true);
    FutureTask<String> task =
        new FutureTask<>(
            () -> {
              Omp.setNumThreads(threads);
              try {
                return Arrays.deepToString(new Object[] {method.invoke(null)});
              } catch (InvocationTargetException e) {
                return "threw " + e.getCause();
              }
            });
    Thread.ofPlatform().daemon().start(task);
    return task.get(30, TimeUnit.SECONDS);
  }
}
