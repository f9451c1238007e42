package dev.cohort.omp.source;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/**
 * What javac makes of some files, short of generating code.
 *
 * @param sources those files, and those that it found on the source path
 * @param errors its errors
 */
public record Compilation(List<Source> sources, List<Diagnostic<? extends JavaFileObject>> errors) {
  /** Parses and attributes files. */
  public static Compilation of(
      JavaCompiler compiler,
      JavaFileManager files,
      List<String> options,
      Iterable<? extends JavaFileObject> given)
      throws IOException {
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("-proc:none", "-nowarn", "--should-stop=ifError=FLOW"));
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    JavacTask task =
        (JavacTask) compiler.getTask(Writer.nullWriter(), files, diagnostics, all, null, given);
    List<CompilationUnitTree> units = new ArrayList<>();
    task.addTaskListener(
        new TaskListener() {
          @Override
          public void finished(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.PARSE) {
              units.add(event.getCompilationUnit());
            }
          }
        });
    task.parse();
    // Trees with syntax errors would only bring further errors.
    if (errorsOf(diagnostics).isEmpty()) {
      task.analyze();
    } else {
      units.clear();
    }
    List<Source> sources = new ArrayList<>();
    for (CompilationUnitTree unit : List.copyOf(units)) {
      sources.add(new Source(task, unit));
    }
    return new Compilation(sources, errorsOf(diagnostics));
  }

  private static List<Diagnostic<? extends JavaFileObject>> errorsOf(
      DiagnosticCollector<JavaFileObject> diagnostics) {
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .toList();
  }
}
