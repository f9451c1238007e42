package dev.cohort.junit;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder, open only to its owner, in which a test goes to its ranks and a failure comes back. */
record Mailbox(Path folder) {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(3);

  private record SentTest(
      List<Class<?>> classes,
      Class<?> owner,
      String name,
      List<Class<?>> parameters,
      List<@Nullable Object> arguments)
      implements Serializable {}

  /** Stands in for a path, such as a {@code @TempDir}, which is not serializable. */
  private record SentPath(URI uri) implements Serializable {
    private Object readResolve() {
      return Path.of(uri);
    }
  }

  void putTest(RankTest test) throws IOException {
    Method method = test.method();
    List<@Nullable Object> arguments = new ArrayList<>(test.arguments());
    arguments.replaceAll(value -> value instanceof Path path ? new SentPath(path.toUri()) : value);
    write(
        folder.resolve("test"),
        new SentTest(
            test.classes(),
            method.getDeclaringClass(),
            method.getName(),
            List.of(method.getParameterTypes()),
            arguments));
  }

  RankTest test() throws IOException, ReflectiveOperationException {
    SentTest sent = (SentTest) read(folder.resolve("test"));
    Class<?>[] parameters = sent.parameters().toArray(Class<?>[]::new);
    Method method = sent.owner().getDeclaredMethod(sent.name(), parameters);
    return new RankTest(sent.classes(), method, sent.arguments());
  }

  /** Leaves this JVM's system properties, since a build tool sets many after the JVM's start. */
  void putProperties() throws IOException {
    Properties properties = new Properties();
    for (String name : System.getProperties().stringPropertyNames()) {
      properties.setProperty(name, System.getProperty(name, ""));
    }
    write(folder.resolve("properties"), properties);
  }

  Properties properties() throws IOException, ClassNotFoundException {
    return (Properties) read(folder.resolve("properties"));
  }

  /** Asks the ranks where they are, and returns the answers that come within a moment. */
  List<RankNote> askWhereabouts(int ranks)
      throws IOException, InterruptedException, ClassNotFoundException {
    Files.createFile(folder.resolve("where"));
    long start = System.nanoTime();
    List<RankNote> notes = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Path answer = folder.resolve("where-" + rank);
      while (!Files.exists(answer) && System.nanoTime() - start < TIME_TO_ANSWER.toNanos()) {
        Thread.sleep(POLL);
      }
      if (Files.exists(answer)) {
        notes.add((RankNote) read(answer));
      }
    }
    return notes;
  }

  /** Waits until the ranks are asked where they are, and answers for one. */
  void answerWhereabouts(int rank, Thread thread) {
    try {
      while (!Files.exists(folder.resolve("where"))) {
        Thread.sleep(POLL);
      }
      post("where-" + rank, rank, RankNote.whereabouts(rank, thread));
    } catch (IOException | InterruptedException ignored) {
      // The time limit is reported without this rank's stack.
    }
  }

  /** Leaves a rank's failure, unless another rank's is there. */
  void putFailure(int rank, Throwable failure) {
    try {
      post("failure", rank, failure);
    } catch (IOException ignored) {
      // Another rank was first, or this failure is not serializable and will arrive as text.
    }
  }

  /** Returns the first rank's failure, or null if none has come that can be read. */
  @Nullable Throwable failure() {
    try {
      return (Throwable) read(folder.resolve("failure"));
    } catch (IOException | ClassNotFoundException e) {
      return null;
    }
  }

  void remove() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  /** Leaves a rank's value under a name that is not taken, where no reader sees half of it. */
  private void post(String name, int rank, Object value) throws IOException {
    Path draft = folder.resolve(name + "-from-" + rank);
    write(draft, value);
    Files.move(draft, folder.resolve(name));
  }

  private static void write(Path file, Object value) throws IOException {
    try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(file.toFile()))) {
      out.writeObject(value);
    }
  }

  private static Object read(Path file) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(file.toFile()))) {
      return in.readObject();
    }
  }
}
