package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord.State;
import dev.cohort.contractor.execution.Terms;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Entry.Handover;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.slurm.Batch;
import dev.cohort.contractor.slurm.Slurm;
import dev.cohort.contractor.wire.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The jobs that were handed to Slurm. They need no executive to run: each leaves notes in its
 * folder, and Slurm is asked only about those that end without one.
 */
final class SlurmJobs {
  private static final String SLURM = "slurm";
  private static final long LOOK_MILLIS = 250;
  private static final int LOOKS_PER_QUESTION = 20;

  private final Hub hub;

  /** The jobs that were over at the last question. Their notes may be slow to show. */
  private Set<String> overBefore = Set.of();

  SlurmJobs(Hub hub) {
    this.hub = hub;
  }

  /** The entry is stored first, so that no job runs of which nothing is known. */
  void submit(
      Entry entry, Map<String, String> own, Function<List<String>, ContractorException> refusal)
      throws IOException {
    List<String> command = new Slurm(own).commandFor(entry.order(), refusal);
    Terms terms = Terms.of(entry, entry.order().work().program(), hub.home);
    terms.save();
    hub.step(
        node -> {
          hub.store.keepEnvironment(entry.id(), own);
          node.record(entry);
        });
    try {
      String number = slurmOf(entry).submit(command, terms);
      change(entry.id(), now -> handed(now, number));
    } catch (ContractorException e) {
      giveUp(entry, String.valueOf(e.getMessage()));
      throw e;
    }
  }

  /** Settles the jobs that the last executive was just handing over. */
  void recover() throws IOException {
    for (Entry entry : unfinished()) {
      if (entry.handover() == null) {
        giveUp(entry, "the executive on " + hub.name() + " died while it called sbatch");
      }
    }
  }

  void cancel(String id) {
    Entry entry = hub.latest(id);
    if (!entry.job().hasEnded() && entry.handover() != null) {
      Slurm slurm = slurmOf(entry);
      change(id, Entry::toBeCancelled);
      slurm.cancel(entry.handover().queue());
    }
  }

  void watch() {
    for (long looks = 0; ; looks++) {
      look();
      if (looks % LOOKS_PER_QUESTION == 0 || unfinished().stream().anyMatch(Entry::cancelled)) {
        askSlurm();
      }
      Threads.pause(LOOK_MILLIS);
    }
  }

  /** Takes in the notes that jobs have left. */
  synchronized void look() {
    for (Entry entry : unfinished()) {
      Path folder = hub.home.job(entry.id());
      Event start = entry.handover() == null ? null : Batch.startIn(folder);
      if (start != null && entry.job().state() != State.RUNNING) {
        change(entry.id(), now -> now.after(start, State.RUNNING));
      }
      Batch.End end = start == null ? null : Batch.endIn(folder);
      if (end != null) {
        change(entry.id(), n -> n.ended(end.time(), n.job().node(), end.status(), end.message()));
      }
    }
  }

  private void askSlurm() {
    Map<Slurm, Optional<Map<String, String>>> answers = new HashMap<>();
    Set<String> over = new HashSet<>();
    for (Entry entry : unfinished()) {
      Map<String, String> states =
          answers.computeIfAbsent(slurmOf(entry).forQuestions(), Slurm::states).orElse(null);
      if (states != null && entry.handover() != null) {
        String number = entry.handover().queue();
        String state = states.getOrDefault(number, Slurm.FORGOTTEN);
        if (Slurm.isOver(state) && over.add(entry.id()) && overBefore.contains(entry.id())) {
          look();
          change(
              entry.id(),
              now -> now.ended(hub.now(), now.job().node(), 1, whyEnded(now, number, state)));
        }
      }
    }
    overBefore = over;
  }

  private String whyEnded(Entry entry, String number, String state) {
    String message = "Slurm has ended the job, its number " + number + ", as " + state;
    return entry.job().state() == State.RUNNING || state.equals("CANCELLED")
        ? message
        : message + ", before it began: its node must share " + hub.home.root() + " and Cohort";
  }

  /** Sbatch may have taken the job all the same. Whichever of the two is first has its way. */
  private void giveUp(Entry entry, String why) throws IOException {
    Path folder = hub.home.job(entry.id());
    String number = Batch.forbidStart(folder);
    change(
        entry.id(),
        now -> number == null ? now.ended(hub.now(), hub.name(), 1, why) : handed(now, number));
  }

  private Entry handed(Entry entry, String number) {
    Event sent = new Event(hub.now(), Kind.FORWARDED, SLURM, List.of(), "as job " + number);
    return entry.with(entry.after(sent, State.QUEUED).job(), new Handover(SLURM, number, 0, true));
  }

  private void change(String id, UnaryOperator<Entry> change) {
    hub.step(
        node -> {
          Entry entry = hub.latest(id);
          if (!entry.job().hasEnded()) {
            node.record(change.apply(entry));
          }
        });
  }

  private Slurm slurmOf(Entry entry) {
    return new Slurm(hub.ask(_ -> hub.store.environmentOf(entry.order())));
  }

  private List<Entry> unfinished() {
    return hub.ask(Node::unfinished).stream().filter(entry -> entry.role() == Role.SLURM).toList();
  }
}
