package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.program.Wish;
import dev.cohort.contractor.queue.Needs;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.wire.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Finds out from the nodes on a submission's list whether any of them could run it. */
final class Admission {
  private final Hub hub;

  Admission(Hub hub) {
    this.hub = hub;
  }

  /** Names that mean "here" would mean another machine once the job has travelled. */
  List<String> nodesOf(Wish wish, List<String> usual) {
    List<String> names = wish.nodes().isEmpty() ? usual : wish.nodes();
    // This refuses any that is no host's name.
    names.forEach(hub::isHere);
    if (names.isEmpty() && !wish.slurm()) {
      return List.of(hub.name());
    }
    return names.stream()
        .map(name -> name.matches("(?i)localhost|127\\.0\\.0\\.1|::1") ? hub.name() : name)
        .distinct()
        .toList();
  }

  /** Returns an installed contractor's header, from the first node that has it. */
  Header describe(Wish wish) throws IOException {
    String name = wish.first().program();
    if (!name.matches("\\w[\\w.-]*") && !Path.of(name).isAbsolute()) {
      throw new ContractorException(
          "'" + name + "' is neither a contractor's name nor an absolute path");
    }
    List<String> nodes = nodesOf(wish, List.of());
    if (wish.slurm() || (nodes.stream().anyMatch(hub::isHere) && hub.hasInstalled(name))) {
      return hub.home.headerOf(name);
    }
    return firstAnswer(
        nodes,
        node ->
            hub.isHere(node)
                ? CompletableFuture.failedFuture(hub.home.notInstalled(name))
                : hub.links.call(new Peer(node, wish.ssh()), new Request.Describe(name)),
        reasons -> new ContractorException(String.join("; ", reasons)));
  }

  /** Refuses a job unless some node is known that could hold it. */
  void admit(
      Needs needs,
      List<String> nodes,
      String ssh,
      Function<List<String>, ContractorException> refusal) {
    String misfit = hub.ask(node -> node.misfit(needs));
    if (misfit.isEmpty() && nodes.stream().anyMatch(hub::isHere)) {
      return;
    }
    var _ =
        firstAnswer(
            nodes,
            name ->
                (hub.isHere(name)
                        ? CompletableFuture.completedFuture(misfit)
                        : hub.links.call(new Peer(name, ssh), new Request.Misfit(needs)))
                    .thenApply(why -> fitting(name, why)),
            refusal);
  }

  private static String fitting(String node, String misfit) {
    if (!misfit.isEmpty()) {
      throw new ContractorException(node + " " + misfit);
    }
    return node;
  }

  /** Asks all nodes at once, and refuses the job with their reasons if all fail. */
  private static <T> T firstAnswer(
      List<String> nodes,
      Function<String, CompletableFuture<T>> question,
      Function<List<String>, ContractorException> refusal) {
    List<CompletableFuture<T>> answers = nodes.stream().map(question).toList();
    CompletableFuture<Optional<T>> first = new CompletableFuture<>();
    var _ =
        CompletableFuture.allOf(
                answers.stream()
                    .map(answer -> answer.thenAccept(value -> first.complete(Optional.of(value))))
                    .toArray(CompletableFuture<?>[]::new))
            .whenComplete((_, _) -> first.complete(Optional.empty()));
    return first
        .join()
        .orElseThrow(
            () ->
                refusal.apply(
                    answers.stream()
                        .map(answer -> String.valueOf(answer.exceptionNow().getMessage()))
                        .toList()));
  }
}
