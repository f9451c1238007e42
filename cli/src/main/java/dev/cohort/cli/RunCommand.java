package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code cohort run}. */
@Command(
    name = "run",
    description = "Run a program on several ranks.",
    customSynopsis = {
      "cohort run [-n N] [options] [JVM options] PROGRAM [ARG...]",
      "                  [: -n N [options] [JVM options] PROGRAM [ARG...]]..."
    })
final class RunCommand implements Callable<Integer> {
  private static final String JOB = "job";

  @Spec private CommandSpec spec = CommandSpec.create();

  @Mixin(name = JOB)
  private JobOptions job = new JobOptions();

  @Mixin private PartOptions part = new PartOptions();
  @Mixin private OmpOptions omp = new OmpOptions();

  @Unmatched private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "The program's class path (default: CLASSPATH, or the current folder).")
  private @Nullable String classPath;

  @Option(
      names = "--api",
      paramLabel = "openmpi|mpj",
      description = "Run a program that was written for Open MPI's Java binding or MPJ Express.")
  private @Nullable Api api;

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "A source file, a class name or a jar.")
  private String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    return Launcher.runInForeground(request());
  }

  JobRequest request() {
    String path = classPath != null ? classPath : System.getenv().getOrDefault("CLASSPATH", ".");
    List<JobPart> parts = new ArrayList<>();
    for (RunCommand each = this; each != null; ) {
      RunCommand next = each.splitOffNext();
      if (next != null) {
        next.part.inherit(part);
        next.api = next.api == null ? api : next.api;
      }
      List<String> options = new ArrayList<>(each.jvmOptions);
      options.addAll(job.jvmOptions());
      List<String> entries = JavaCommand.splitPath(each.classPath != null ? each.classPath : path);
      JobPart plain = each.part.part(options, entries, each.program, each.arguments);
      JobPart adapted = each.api == null ? plain : plain.running(each.api.adapt(plain.command()));
      parts.add(
          each.omp.isOn()
              ? each.omp.adapt(adapted, job.hasOneSlot(adapted))
              : OmpRoutines.offerTo(adapted));
      each = next;
    }
    if (omp.isOn()) {
      job.spreadOverHosts(parts.getFirst());
    }
    return job.request(parts);
  }

  /**
   * Takes the next program out of the arguments, if there is one. A colon is an argument like any
   * other, unless the ranks or hosts of a program follow it.
   */
  private @Nullable RunCommand splitOffNext() {
    for (int colon = 0; colon < arguments.size() - 1; colon++) {
      if (arguments.get(colon).equals(":") && arguments.get(colon + 1).startsWith("-")) {
        RunCommand next = parseProgram(arguments.subList(colon + 1, arguments.size()));
        if (next != null) {
          arguments = List.copyOf(arguments.subList(0, colon));
          return next;
        }
      }
    }
    return null;
  }

  private @Nullable RunCommand parseProgram(List<String> words) {
    RunCommand next = new RunCommand();
    ParseResult parsed;
    try {
      parsed = Cohort.parserOf(next).parseArgs(words.toArray(String[]::new));
    } catch (MissingParameterException noProgram) {
      return null;
    } catch (ParameterException e) {
      if (next.part.saysWhere(next.jvmOptions)) {
        throw new ParameterException(spec.commandLine(), e.getMessage());
      }
      return null;
    }
    if (!next.part.saysWhere(next.jvmOptions)) {
      return null;
    }
    CommandSpec forAll = Objects.requireNonNull(next.spec.mixins().get(JOB));
    for (OptionSpec option : parsed.matchedOptions()) {
      if (forAll.findOption(option.longestName()) != null) {
        throw new ParameterException(
            spec.commandLine(),
            option.longestName() + " is for the whole job: put it before the first program");
      }
    }
    return next;
  }
}
