package dev.cohort.cli;

import dev.cohort.launcher.JobPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

/** A program of {@code cohort run} or {@code cohort submit}, with its options and arguments. */
final class ProgramOptions {
  private static final String JOB = "job";

  /** The words after a colon. */
  @Command(name = "cohort run")
  static final class Later {
    @Mixin(name = JOB)
    JobOptions job = new JobOptions();

    @Mixin ProgramOptions program = new ProgramOptions();
  }

  private CommandSpec command = CommandSpec.create();

  @Mixin private PartOptions part = new PartOptions();
  @Mixin private OmpOptions omp = new OmpOptions();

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
      description = "A source file, a class name, a jar, or MODULE/CLASS.")
  private String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  /** Picocli passes over a mixin's own list of unknown options. */
  @Spec(Spec.Target.MIXEE)
  void join(CommandSpec mixee) {
    command = mixee;
    mixee.parser().unmatchedArgumentsAllowed(true);
  }

  OmpOptions omp() {
    return omp;
  }

  /** Returns the options that the subcommand does not know. */
  List<String> jvmOptions() {
    return command.commandLine().getUnmatchedArguments();
  }

  /** Tells whether jars of Cohort's join its class path. */
  boolean addsJars() {
    return api != null || omp.isOn();
  }

  boolean isJar() {
    return program.endsWith(".jar");
  }

  /** Returns this program and those that follow it, which inherit what they do not say. */
  List<ProgramOptions> all() {
    List<ProgramOptions> all = new ArrayList<>(List.of(this));
    for (var next = splitOffNext(command); next != null; next = next.splitOffNext(command)) {
      next.part.inherit(part);
      next.api = next.api == null ? api : next.api;
      next.classPath = next.classPath == null ? classPath : next.classPath;
      all.add(next);
    }
    return all;
  }

  /**
   * Makes a part of a job, whose directives do not count yet.
   *
   * @param usualPath its class path if neither an option nor a variable gives one
   */
  JobPart part(JobOptions job, String usualPath) {
    List<String> options = new ArrayList<>(jvmOptions());
    options.addAll(job.jvmOptions());
    JobPart plain =
        part.part(options, ClassPaths.entriesOf(classPath, usualPath), program, arguments);
    return api == null ? plain : plain.running(api.adapt(plain.command()));
  }

  /**
   * Takes the next program out of the arguments, if there is one. A colon is an argument like any
   * other, unless the ranks or hosts of a program follow it.
   */
  private @Nullable ProgramOptions splitOffNext(CommandSpec typed) {
    for (int colon = 0; colon < arguments.size() - 1; colon++) {
      if (arguments.get(colon).equals(":") && arguments.get(colon + 1).startsWith("-")) {
        ProgramOptions next = parse(arguments.subList(colon + 1, arguments.size()), typed);
        if (next != null) {
          arguments = List.copyOf(arguments.subList(0, colon));
          return next;
        }
      }
    }
    return null;
  }

  private static @Nullable ProgramOptions parse(List<String> words, CommandSpec typed) {
    Later later = new Later();
    ProgramOptions next = later.program;
    ParseResult parsed;
    try {
      parsed = Cohort.parserOf(later).parseArgs(words.toArray(String[]::new));
    } catch (MissingParameterException noProgram) {
      return null;
    } catch (ParameterException e) {
      if (next.part.saysWhere(next.jvmOptions())) {
        throw new ParameterException(typed.commandLine(), e.getMessage());
      }
      return null;
    }
    if (!next.part.saysWhere(next.jvmOptions())) {
      return null;
    }
    CommandSpec forAll = Objects.requireNonNull(parsed.commandSpec().mixins().get(JOB));
    for (OptionSpec option : parsed.matchedOptions()) {
      if (forAll.findOption(option.longestName()) != null) {
        throw PartOptions.misplaced(typed, option.longestName());
      }
    }
    return next;
  }
}
