package dev.cohort.launcher.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.LaunchException;
import dev.cohort.mpi.control.RankMain;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a source file, and the sources beside it that it uses, as {@code java X.java} does. */
public final class SourceProgram {
  private static final String VECTOR_OPTION = "--add-modules=jdk.incubator.vector";
  private static final List<String> OPTIONS_FOR_JAVAC_TOO =
      List.of("--add-modules=", "--add-exports=", "--module-path=", "--enable-preview");

  private SourceProgram() {}

  static Executable compile(Path file, JavaCommand command) throws IOException {
    JavaCompiler javac = compilerFor(file);
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      Iterable<? extends JavaFileObject> source = files.getJavaFileObjects(file);
      CompilationUnitTree unit = parse(javac, files, file);
      String prefix = prefixOf(unit);
      Path root = sourceRoot(file, prefix);
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
      // The serial run of a program with directives may call OpenMP's routines too.
      List<String> withRoutines = Executable.concat(command.classPath(), Executable.openMp());
      List<Path> classPath =
          ClassPath.expand(Executable.concat(List.of(Executable.library()), withRoutines));
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);

      ClassesInMemory output = new ClassesInMemory(files);
      StringWriter messages = new StringWriter();
      JavaCompiler.CompilationTask task;
      try {
        List<String> options = javacOptions(command.options());
        Optional<List<JavaFileObject>> edited =
            command.preprocessor().sources(file, root, classPath, options);
        task =
            javac.getTask(
                messages, output, null, options, null, edited.isPresent() ? edited.get() : source);
      } catch (IllegalArgumentException e) {
        throw new LaunchException("cannot compile " + file + ": " + e.getMessage(), e);
      }
      if (!task.call()) {
        // The compiler shows the line of each error, in any locale.
        boolean lacksApi = messages.toString().matches("(?s).*import +(static +)?mpi\\..*");
        throw new LaunchException(
            "cannot compile "
                + file
                + System.lineSeparator()
                + messages.toString().strip()
                + (lacksApi ? System.lineSeparator() + RankMain.NEEDS_API : ""));
      }
      Map<String, byte[]> classes = output.classes();
      // The module slows a JVM's start, and the jar must be copied, so only their users get them.
      boolean usesVectors = mention(classes, "jdk/incubator/vector/");
      List<String> needed =
          mention(classes, "dev/cohort/omp/") ? withRoutines : command.classPath();
      return new Executable(
          Executable.concat(usesVectors ? List.of(VECTOR_OPTION) : List.of(), command.options()),
          // The root is there for the program's resources.
          Executable.concat(List.of(root.toString()), needed),
          classes,
          prefix + mainClass(file, unit));
    }
  }

  /** Returns the folder in which the sources that a file uses are looked for. */
  public static Path rootOf(Path file) throws IOException {
    JavaCompiler javac = compilerFor(file);
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      return sourceRoot(file, prefixOf(parse(javac, files, file)));
    }
  }

  private static JavaCompiler compilerFor(Path file) {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new LaunchException("cannot compile " + file + ": this Java has no compiler");
    }
    return javac;
  }

  /** The package says where the other sources are. Errors are left for the real compilation. */
  private static CompilationUnitTree parse(
      JavaCompiler javac, StandardJavaFileManager files, Path file) throws IOException {
    JavacTask parser =
        (JavacTask) javac.getTask(null, files, _ -> {}, null, null, files.getJavaFileObjects(file));
    return parser.parse().iterator().next();
  }

  private static String prefixOf(CompilationUnitTree unit) {
    return unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
  }

  /** Returns the top of the file's package tree, or its own folder if it lies in no such tree. */
  private static Path sourceRoot(Path file, String packagePrefix) {
    Path folder = file.resolveSibling(".");
    Path absolute = folder.toAbsolutePath().normalize();
    Path packagePath = Path.of(packagePrefix.replace('.', '/'));
    if (packagePrefix.isEmpty() || !absolute.endsWith(packagePath)) {
      return folder;
    }
    return absolute.resolve("../".repeat(packagePath.getNameCount())).normalize();
  }

  /** Returns the first class if it declares a main method, or else the one named as the file is. */
  private static String mainClass(Path file, CompilationUnitTree unit) {
    String named = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
    List<ClassTree> classes = new ArrayList<>();
    for (Tree declaration : unit.getTypeDecls()) {
      if (declaration instanceof ClassTree type) {
        classes.add(type);
      }
    }
    if (classes.isEmpty()
        || (!declaresMain(classes.getFirst())
            && classes.stream().anyMatch(type -> type.getSimpleName().contentEquals(named)))) {
      return named;
    }
    return classes.getFirst().getSimpleName().toString();
  }

  private static boolean declaresMain(ClassTree type) {
    return type.getMembers().stream()
        .anyMatch(member -> member instanceof MethodTree m && m.getName().contentEquals("main"));
  }

  /** Returns the compiler's options for a program that has some for its JVM. */
  public static List<String> javacOptions(List<String> jvmOptions) {
    List<String> options =
        new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-nowarn", VECTOR_OPTION));
    for (String option : jvmOptions) {
      // The compiler has the default modules anyway, and refuses that name for them.
      if (OPTIONS_FOR_JAVAC_TOO.stream().anyMatch(option::startsWith)
          && !option.equals("--add-modules=ALL-DEFAULT")) {
        options.add(option);
      }
    }
    if (options.contains("--enable-preview")) {
      options.addAll(List.of("-source", String.valueOf(Runtime.version().feature())));
    }
    return options;
  }

  private static boolean mention(Map<String, byte[]> classes, String packagePath) {
    return classes.values().stream()
        .anyMatch(bytes -> new String(bytes, ISO_8859_1).contains(packagePath));
  }
}
