package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.execution.Setup;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.program.Packer;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Wish;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.queue.Needs;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.contractor.wire.Request;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.program.RankCommand;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A submission with its headers read: what the job needs, and then what it runs. */
final class Draft {
  /** A program, with its share of the job. */
  private record Share(Wish.Part part, Header header) {
    int processors() {
      return part.processors() > 0 ? part.processors() : header.processors();
    }

    int workers() {
      return part.workers() > 0 ? part.workers() : processors();
    }
  }

  private final Request.Submit submit;
  private final Wish wish;
  private final Header header;
  private final List<Share> shares = new ArrayList<>();

  /** Takes the header of the first program. */
  Draft(Request.Submit submit, Header header) throws IOException {
    this.submit = submit;
    this.header = header;
    wish = submit.wish();
    for (Wish.Part part : wish.parts()) {
      Header own = shares.isEmpty() ? header : Header.of(part.program(), Path.of(wish.folder()));
      shares.add(checked(new Share(part, own)));
    }
  }

  Needs needs() {
    long processors = shares.stream().mapToLong(Share::processors).sum();
    return new Needs(
        Math.clamp(processors, 1, Integer.MAX_VALUE),
        Objects.requireNonNullElse(wish.shape(), header.shape()),
        wish.installed() && !wish.slurm() ? wish.first().program() : "");
  }

  /** Returns the error for a job that fits no node, with the header's lines that have a say. */
  ContractorException misfit(List<String> reasons) {
    List<String> keys = new ArrayList<>();
    if (wish.first().processors() == 0) {
      keys.add("processors");
    }
    if (wish.shape() == null) {
      keys.add("shape");
    }
    if (wish.nodes().isEmpty()) {
      keys.add("nodes");
    }
    return header.origin().refusal(keys, needs().refusal(reasons));
  }

  /** Compiles the programs, and copies them and the input to a depot. */
  Work pack(Depot depot) throws IOException {
    Share first = shares.getFirst();
    Program program =
        needs().installed().isEmpty()
            ? pack(first, depot)
            : Program.installed(first.part.jvmOptions());
    List<Setup.Part> others = new ArrayList<>();
    for (Share other : shares.subList(1, shares.size())) {
      Wish.Part part = other.part;
      others.add(
          new Setup.Part(
              other.workers(),
              pack(other, depot),
              part.arguments(),
              part.environment(),
              part.workIn()));
    }
    Setup setup = new Setup(first.workers(), others, wish.oversight());
    boolean threaded = shares.stream().anyMatch(share -> share.workers() < share.processors());
    Map<String, byte[]> files = new HashMap<>(Map.of(Work.INPUT, submit.input()));
    boolean isUsual = setup.equals(Setup.usual(threaded ? 1 : first.processors()));
    if (!isUsual) {
      files.put(Setup.FILE, Codec.encode(setup));
    }
    String workIn = first.part.workIn();
    return new Work(
        wish.name().isEmpty() ? header.name() : wish.name(),
        program.needing(others.stream().map(Setup.Part::program).toList()),
        threaded,
        first.part.arguments(),
        travelling(),
        workIn.isEmpty() ? wish.folder() : workIn,
        !workIn.isEmpty(),
        isUsual && submit.input().length == 0 ? null : depot.keep(files));
  }

  private Program pack(Share share, Depot depot) throws IOException {
    Wish.Part part = share.part;
    return Packer.pack(
        share.header,
        part.jvmOptions(),
        part.classPath(),
        part.classes(),
        Path.of(wish.folder()),
        depot);
  }

  /** Returns the variables that follow a job to other nodes, as they do under the launcher. */
  private Map<String, String> travelling() {
    Map<String, String> variables = new HashMap<>(submit.ownEnvironment());
    variables.keySet().retainAll(RankCommand.OPTION_VARIABLES);
    variables.putAll(wish.first().environment());
    return variables;
  }

  private Share checked(Share share) {
    if (share.part.arguments().stream().anyMatch(argument -> argument.contains("\0"))) {
      throw new ContractorException("no program can take an argument with a null character");
    }
    // The launcher says which variables it cannot set.
    JavaCommand anything = new JavaCommand(List.of(), List.of(), "", List.of());
    var _ = new JobPart(1, anything, List.of(), share.part.environment(), Optional.empty());
    if (share.workers() > share.processors()) {
      throw new ContractorException(
          "%d workers need as many processors, not %d"
              .formatted(share.workers(), share.processors()));
    }
    if (wish.parts().size() > 1
        && !(share.header.manager() + share.header.coordinator()).isEmpty()) {
      throw share
          .header
          .origin()
          .refusal(
              List.of("manager", "coordinator"),
              "a contractor with a manager or a coordinator runs with no other program");
    }
    return share;
  }
}
