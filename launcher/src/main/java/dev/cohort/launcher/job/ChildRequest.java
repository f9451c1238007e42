package dev.cohort.launcher.job;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Hosts;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Mapping;
import dev.cohort.launcher.program.Executable;
import dev.cohort.mpi.control.SpawnedProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Fills in what a spawned job inherits from this process. */
final class ChildRequest {
  private static final List<String> INHERITED_PROPERTIES =
      List.of("cohort.transport", "cohort.interface", "cohort.ports", "cohort.verbose");

  private ChildRequest() {}

  static JobRequest of(List<SpawnedProgram> programs) {
    List<JobPart> parts = programs.stream().map(ChildRequest::part).toList();
    Cluster cluster = Cluster.LOCAL;
    if (parts.stream().anyMatch(part -> !part.hosts().isEmpty())) {
      cluster = Cluster.reachedFrom(System.getenv());
    }
    String ssh = System.getProperty(Job.SSH_PROPERTY, cluster.ssh());
    cluster = ssh.equals(cluster.ssh()) ? cluster : cluster.withSsh(ssh);
    return new JobRequest(parts, cluster, Mapping.DEFAULT, Optional.empty(), false);
  }

  /** Under {@code java Main.java} this process's classes are in no file, so they are made again. */
  static Executable executable(JavaCommand command) throws IOException {
    Executable program = Executable.of(command);
    String source = System.getProperty("jdk.launcher.sourcefile", "");
    if (!source.endsWith(".java") || !program.main().equals(command.program())) {
      return program;
    }
    Executable own =
        Executable.of(new JavaCommand(command.options(), command.classPath(), source, List.of()));
    return new Executable(own.options(), own.classPath(), own.compiled(), program.main());
  }

  private static JobPart part(SpawnedProgram program) {
    if (program.ranks() < 1) {
      throw new LaunchException("a job needs at least 1 rank, not " + program.ranks());
    }
    List<String> options = new ArrayList<>();
    for (String name : INHERITED_PROPERTIES) {
      if (System.getProperty(name) != null) {
        options.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    options.addAll(program.options());
    List<String> classPath = program.classPath().isEmpty() ? ownClassPath() : program.classPath();
    return new JobPart(
        program.ranks(),
        new JavaCommand(options, classPath, program.program(), program.arguments()),
        program.hosts().isEmpty() ? List.of() : Hosts.parse(program.hosts()),
        Variables.forChild(program.environment()),
        program.folder().isEmpty() ? Optional.empty() : Optional.of(Path.of(program.folder())));
  }

  /** Children have everything on their class path, even what this JVM has as modules. */
  private static List<String> ownClassPath() {
    List<String> entries =
        new ArrayList<>(JavaCommand.splitPath(System.getProperty("java.class.path", "")));
    ModuleLayer.boot().configuration().modules().stream()
        .flatMap(module -> module.reference().location().stream())
        .filter(location -> "file".equals(location.getScheme()))
        .forEach(location -> entries.add(Path.of(location).toString()));
    return entries;
  }
}
