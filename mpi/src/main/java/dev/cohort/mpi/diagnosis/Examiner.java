package dev.cohort.mpi.diagnosis;

import dev.cohort.mpi.collective.CallStamp;
import dev.cohort.mpi.diagnosis.Report.Line;
import dev.cohort.mpi.diagnosis.Report.State;
import dev.cohort.mpi.diagnosis.ThreadCensus.Other;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Inspection;
import dev.cohort.mpi.engine.Inspection.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a rank's {@link Report}.
 *
 * @param ranks the size of the job
 * @param finalizing whether the rank's program has ended
 * @param hasOtherJobs whether another job might yet wake it
 */
public record Examiner(
    Engine engine, Dossiers dossiers, int ranks, boolean finalizing, boolean hasOtherJobs) {
  private static final int MOST_THREADS = 8;
  private static final int MOST_ITEMS = 4;
  private static final int MOST_COMMUNICATORS = 16;
  private static final int MOST_CALLS = 8;

  public Report report(boolean detailed) {
    Inspection now = Inspection.seemsToWait(engine) ? Inspection.of(engine, detailed) : null;
    boolean waits = now != null && !now.waits().isEmpty() && !hasOtherJobs;
    if (!detailed) {
      return report(waits ? State.WAITING : State.BUSY, now, List.of());
    }
    Set<Thread> parked = now == null ? Set.of() : now.waits().keySet();
    var census = new ThreadCensus(parked);
    if (census.active().isEmpty()) {
      census.addVirtualThreads();
    }
    List<Other> others = census.active();
    List<Line> lines = now == null ? new ArrayList<>() : lines(now);
    // A future's operation has a thread of the library's, so the user's line is on another.
    boolean allOurs = parked.stream().map(Thread::getName).allMatch(ThreadCensus::isOurName);
    Stream.concat(others.stream(), allOurs ? census.passive().stream() : Stream.empty())
        .sorted(Comparator.comparing(Other::name))
        .limit(MOST_THREADS)
        .forEach(other -> lines.add(line(other)));
    if (lines.stream().noneMatch(Line::isShown)) {
      lines.add(new Line("waits for its own threads"));
    }
    // The library's threads wait and work on behalf of a program that may be computing.
    boolean atWork = others.stream().anyMatch(Other::isOurs) || (!others.isEmpty() && allOurs);
    State state = !waits || atWork ? State.BUSY : others.isEmpty() ? State.BLOCKED : State.WAITING;
    // The census takes a while, in which a thread may have been woken.
    return report(state, waits ? Inspection.of(engine, false) : null, lines);
  }

  private Report report(State state, @Nullable Inspection now, List<Line> lines) {
    return now == null || now.waits().isEmpty()
        ? new Report(State.BUSY, finalizing, 0, 0, false, lines)
        : new Report(state, finalizing, now.moves(), now.balance(), now.backlog(), lines);
  }

  private static Line line(Other thread) {
    String call = thread.site().call().isEmpty() ? "" : " in " + thread.site().call();
    String doing = thread.waits() && call.isEmpty() ? " waits outside MPI" : " is active" + call;
    return new Line("thread \"" + thread.name() + "\"" + doing + thread.site().suffix());
  }

  private List<Line> lines(Inspection now) {
    List<Line> lines = new ArrayList<>();
    now.waits().entrySet().stream()
        .sorted(Comparator.comparingLong(wait -> wait.getKey().threadId()))
        .limit(MOST_THREADS)
        .forEach(wait -> describe(wait, lines));
    if (now.waits().size() > MOST_THREADS) {
      lines.add(new Line("and " + (now.waits().size() - MOST_THREADS) + " more threads wait"));
    }
    now.unattended().stream()
        .map(this::phrase)
        .filter(Phrase::isUsers)
        .map(message -> line("also pending", message, new CallSite("", "")))
        .distinct()
        .limit(MOST_ITEMS)
        .forEach(lines::add);
    List<Item> wanted = now.waits().values().stream().flatMap(List::stream).toList();
    Map<String, Integer> unfinished = new HashMap<>();
    Stream.concat(wanted.stream(), now.unattended().stream())
        .filter(Item::isCollective)
        .forEach(
            item -> unfinished.put(phrase(item).call(), CallStamp.withoutType(item.signature())));
    now.unreceived().reversed().stream()
        .map(this::phrase)
        .filter(message -> message.isUsers() && !isOnlyEarly(message, unfinished))
        .map(message -> nearMiss(message, wanted))
        .distinct()
        .limit(MOST_ITEMS)
        .forEach(lines::add);
    wanted.stream()
        .map(this::phrase)
        .filter(message -> !message.item().outgoing() && !message.call().isEmpty())
        .map(message -> Line.lacking(message.worldRank(), message.call()))
        .distinct()
        .forEach(lines::add);
    addFinishedCalls(unfinished.keySet(), lines);
    return lines;
  }

  /** Returns whether a message is for a later step of a collective call that this rank is in. */
  private static boolean isOnlyEarly(Phrase message, Map<String, Integer> unfinished) {
    Integer own = unfinished.get(message.call());
    return message.item().isCollective()
        && own != null
        && own == CallStamp.withoutType(message.item().signature());
  }

  /** Adds the last collective calls, in case another rank still waits in one for this rank. */
  private void addFinishedCalls(Set<String> unfinished, List<Line> lines) {
    for (Dossier dossier : dossiers.users().stream().limit(MOST_COMMUNICATORS).toList()) {
      int calls = dossier.agenda.calls();
      for (int number = Math.max(0, calls - MOST_CALLS); number < calls; number++) {
        String call = dossier.nameOfCall(number);
        if (dossier.agenda.isInOrder(number) && !unfinished.contains(call)) {
          lines.add(Line.finished(call, dossier.agenda.recall(number)));
        }
      }
    }
  }

  private void describe(Map.Entry<Thread, List<Item>> wait, List<Line> lines) {
    CallSite site = CallSite.of(wait.getKey().getStackTrace());
    List<Item> items = wait.getValue();
    if (finalizing && items.stream().map(this::phrase).noneMatch(Phrase::isUsers)) {
      lines.add(new Line("has finalized"));
      return;
    }
    String call = site.call().isEmpty() ? "a request's future" : site.call();
    if (items.isEmpty()) {
      lines.add(new Line(call + site.suffix()));
    }
    items.stream()
        .map(item -> line(call, phrase(item), site))
        .distinct()
        .limit(MOST_ITEMS)
        .forEach(lines::add);
  }

  private static Line line(String call, Phrase message, CallSite site) {
    Item item = message.item();
    if (item.isCollective()) {
      String made = message.made();
      String what =
          !message.isUsers()
              ? call + ", on " + message.communicator()
              : (made.startsWith(call + "(") ? "" : call + ": ") + made + ", " + message.ordinal();
      String version = CallStamp.describe(CallStamp.withoutType(item.signature()));
      return new Line(what + site.suffix(), Line.NOBODY, false, message.key(), version);
    }
    boolean plain =
        call.matches("(?i)(send|[sbr]send|receive|recv|m?probe)(Synchronous|Ready|Object)?");
    String verb =
        plain
            ? " "
            : !message.isUsers() ? ": needs word " : item.outgoing() ? ": send " : ": receive ";
    String text = call + verb + message.route(Line.PEER) + site.suffix();
    return new Line(text, message.worldRank(), true, "", "");
  }

  /** Says how a message that nothing has matched differs from one that is wanted. */
  private static Line nearMiss(Phrase message, List<Item> wanted) {
    Item came = message.item();
    if (came.isCollective()) {
      return new Line("near miss: " + message.bothCalls());
    }
    String how = "unreceived: ";
    for (Item item : wanted) {
      if (!item.outgoing() && !item.isCollective()) {
        boolean source = item.peer() == Envelope.ANY || item.peer() == came.peer();
        boolean tag = item.tag() == Envelope.ANY || item.tag() == came.tag();
        boolean comm = item.communicator() == came.communicator();
        if (source ? tag != comm : tag && comm) {
          how =
              "near miss, with another "
                  + (!source ? "source" : comm ? "tag" : "communicator")
                  + ": ";
        }
      }
    }
    String text = how + "a message of " + came.bytes() + " bytes " + message.route(Line.PEER);
    return new Line(text, message.worldRank(), false, "", "");
  }

  private Phrase phrase(Item item) {
    return new Phrase(item, dossiers.of(item), ranks);
  }
}
