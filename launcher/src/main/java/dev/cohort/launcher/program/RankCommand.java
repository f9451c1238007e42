package dev.cohort.launcher.program;

import dev.cohort.launcher.LaunchException;
import dev.cohort.mpi.control.Assignment;
import dev.cohort.mpi.control.Assignment.HostShare;
import dev.cohort.mpi.control.RankMain;
import dev.cohort.mpi.control.Starter;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** The command of the ranks that run one program on this host. */
public final class RankCommand {
  /** This JDK's {@code java}. */
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The character set in which a JVM reads its command line. */
  static final Charset COMMAND_CHARSET = Charset.forName(System.getProperty("sun.jnu.encoding"));

  /** The variables from which every JVM takes options. */
  public static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** The option of a program whose ranks expect the variables that Open MPI's launcher sets. */
  public static final String OPEN_MPI_VARIABLES = "-Dcohort.openMpiVariables=true";

  private final Task task;
  private final Path folder;
  private final Map<String, String> environment;
  private final Path optionsFile;
  private final List<String> main;

  /** Puts what the ranks need, their classes and options, into the job's folder. */
  public RankCommand(Task task, HostShare host, Resources resources) throws IOException {
    this.task = task;
    folder = host.folder();
    environment = environmentOf(task);
    if (task.folder() != null && !Files.isDirectory(Path.of(task.folder()))) {
      throw new LaunchException("there is no folder " + task.folder() + " to work in");
    }
    Executable program = task.folder() == null ? task.program() : task.program().anchored();
    List<String> chosen = Executable.concat(optionsIn(environment), program.options());
    List<String> options =
        Executable.concat(JvmDefaults.of(resources, host.ranks(), chosen), program.options());
    options.addAll(0, RankCache.options(chosen));
    options.addAll(List.of("-cp", String.join(File.pathSeparator, stageClassPath(program))));
    boolean modular = program.main().contains("/");
    if (modular) {
      options.addFirst("-javaagent:" + stageAgent() + "=" + program.main().replaceFirst(".*/", ""));
    }
    // In a file, options can be of any length, and other users cannot read them.
    optionsFile = folder.resolve("options-" + task.number());
    Files.write(optionsFile, quoted(options).getBytes(COMMAND_CHARSET));
    String entry = modular ? "-m" : RankMain.class.getName();
    main =
        Executable.concat(List.of((entry + " " + program.main()).split(" ", -1)), task.arguments());
  }

  /** Returns the command of a rank, which has a number among those of this host too. */
  public ProcessBuilder of(Assignment assignment, int rankOnHost) {
    List<String> words = new ArrayList<>();
    words.add(JAVA);
    if (task.debugs(assignment.rank())) {
      words.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0");
    }
    words.add("@" + optionsFile);
    words.addAll(assignment.jvmOptions());
    words.addAll(main);
    ProcessBuilder command = new ProcessBuilder(words);
    // Only what differs is touched, as a variable's bytes may not survive being made text.
    for (String name : System.getenv().keySet()) {
      if (!environment.containsKey(name)) {
        command.environment().remove(name);
      }
    }
    command.environment().putAll(task.environment());
    if (task.program().options().contains(OPEN_MPI_VARIABLES)) {
      Map.of(
              "RANK", assignment.rank(),
              "SIZE", assignment.size(),
              "LOCAL_RANK", rankOnHost,
              "LOCAL_SIZE", assignment.host().ranks())
          .forEach((name, n) -> command.environment().put("OMPI_COMM_WORLD_" + name, "" + n));
    }
    return task.folder() == null ? command : command.directory(new File(task.folder()));
  }

  /** Returns a task's environment, which has no other launcher's word on its rank. */
  public static Map<String, String> environmentOf(Task task) {
    Map<String, String> environment = new HashMap<>();
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      if (!Starter.tellsRank(variable.getKey())) {
        environment.put(variable.getKey(), variable.getValue());
      }
    }
    environment.putAll(task.environment());
    return environment;
  }

  /** Returns the options that every JVM takes from an environment. */
  static List<String> optionsIn(Map<String, String> environment) {
    List<String> options = new ArrayList<>();
    for (String variable : OPTION_VARIABLES) {
      String value = environment.get(variable);
      if (value != null && !value.isBlank()) {
        options.addAll(List.of(value.strip().replaceAll("[\"']", "").split("\\s+", -1)));
      }
    }
    return options;
  }

  private List<String> stageClassPath(Executable program) throws IOException {
    List<String> classPath = new ArrayList<>(Executable.cohort());
    if (!program.compiled().isEmpty()) {
      Path classes = staged("classes", File.pathSeparator);
      for (Map.Entry<String, byte[]> entry : program.compiled().entrySet()) {
        Path file = classes.resolve(entry.getKey());
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, entry.getValue());
      }
      classPath.add(classes.toString());
    }
    for (String entry : program.classPath()) {
      classPath.add(entry.contains(File.pathSeparator) ? link(entry, classPath.size()) : entry);
    }
    return classPath;
  }

  /** Gives a jar or a source's folder a name that the class path's separator does not split. */
  private String link(String entry, int index) throws IOException {
    Path link = staged("entry-" + index, File.pathSeparator);
    return Files.createSymbolicLink(link, Path.of(entry).toAbsolutePath()).toString();
  }

  /** Nothing outside a module may call its main method, so there an agent opens the lifeline. */
  private Path stageAgent() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", RankMain.class.getName());
    Path jar = staged("agent.jar", "=");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  /** Returns a path in the job's folder for an option that would split it at a separator. */
  private Path staged(String name, String separator) {
    if (folder.toString().contains(separator)) {
      throw new LaunchException(
          "java cannot load from %s, as its path has a '%s': set COHORT_TMPDIR to a folder with none"
              .formatted(folder.getParent(), separator));
    }
    return folder.resolve(task.number() + "-" + name);
  }

  /** Writes words in the syntax of the {@code java} command's argument files. */
  private static String quoted(List<String> words) {
    StringBuilder text = new StringBuilder();
    for (String word : words) {
      String escaped =
          word.replace("\\", "\\\\")
              .replace("\"", "\\\"")
              .replace("\n", "\\n")
              .replace("\r", "\\r");
      text.append('"').append(escaped).append("\"\n");
    }
    return text.toString();
  }
}
