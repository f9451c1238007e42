package dev.cohort.contractor.queue;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord.State;
import dev.cohort.contractor.NodeStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The taking side of a node: its processors, and the tickets of the jobs that wait for them, here
 * or elsewhere. Tickets are served strictly by their places, so a large job is never starved.
 */
final class Floor {
  private record Claim(Port port, Key key) {}

  private static final class Ticket {
    final Claim claim;
    final Note.Ask ask;
    final long token;
    @Nullable List<Integer> granted;

    Ticket(Claim claim, Note.Ask ask, long token) {
      this.claim = claim;
      this.ask = ask;
      this.token = token;
    }
  }

  private final Book book;
  private final Surroundings world;
  private final Map<Claim, Ticket> tickets = new LinkedHashMap<>();
  private final NavigableSet<Ticket> queue =
      new TreeSet<>(
          Comparator.<Ticket>comparingLong(ticket -> ticket.ask.place())
              .thenComparing(ticket -> ticket.ask.key().id())
              .thenComparingLong(ticket -> ticket.token));
  private final Map<String, List<Integer>> running = new HashMap<>();
  private final Set<Integer> taken = new HashSet<>();
  private Machine machine;
  private boolean held = true;

  Floor(Book book, Surroundings world, Machine machine) {
    this.book = book;
    this.world = world;
    this.machine = machine;
  }

  NodeStatus status() {
    int all = machine.cores().size();
    int free = Math.max(0, all - taken.size());
    return new NodeStatus(
        world.name(), "", all, free, machine.binds(), running.size(), queue.size());
  }

  String misfit(Needs needs) {
    return needs.installed().isEmpty() || world.hasInstalled(needs.installed())
        ? machine.misfit(needs)
        : "has no contractor " + needs.installed() + " installed";
  }

  /** Takes no job for now, or takes them again. */
  void hold(boolean holds) {
    held = holds;
    serve();
  }

  void resize(Machine other) {
    machine = other;
    queue.clear();
    tickets.values().stream()
        .filter(ticket -> ticket.granted == null && ticket.claim.key.role() == Role.RUNNER)
        .forEach(this::enqueue);
    serve();
    queue.forEach(ticket -> book.send(ticket.claim.port, new Note.Busy(ticket.claim.key)));
  }

  void ask(Port port, Note.Ask ask) {
    withdraw(port, ask.key());
    Ticket ticket = new Ticket(new Claim(port, ask.key()), ask, world.newToken());
    tickets.put(ticket.claim, ticket);
    if (ask.key().role() == Role.KEEPER) {
      if (held) {
        book.send(port, new Note.Busy(ask.key()));
      } else {
        grant(ticket, List.of());
      }
    } else {
      enqueue(ticket);
      serve();
      if (queue.contains(ticket)) {
        book.send(port, new Note.Busy(ask.key()));
      }
    }
  }

  void withdraw(Port port, Key key) {
    Ticket ticket = tickets.get(new Claim(port, key));
    if (ticket != null) {
      drop(List.of(ticket));
    }
  }

  /** Stores a job against its grant, and starts it if it is to run here. Returns null if void. */
  @Nullable Entry take(Port port, Note.Take take) {
    Ticket ticket = tickets.get(new Claim(port, take.key()));
    if (held || ticket == null || ticket.granted == null || ticket.token != take.token()) {
      withdraw(port, take.key());
      book.send(port, new Note.Absent(take.key(), 0));
      return null;
    }
    List<Integer> processors = ticket.granted;
    tickets.remove(ticket.claim);
    book.follow(take.key(), port);
    if (take.key().role() == Role.KEEPER) {
      Event arrival = book.event(Kind.QUEUED, world.name(), "");
      return book.save(take.entry().after(arrival, State.QUEUED));
    }
    Event start = new Event(world.now(), Kind.STARTED, world.name(), processors, "");
    Entry entry = book.save(take.entry().after(start, State.RUNNING));
    running.put(entry.id(), processors);
    book.afterCommit(() -> world.start(entry, processors));
    return entry;
  }

  void follow(Port port, Note.Follow follow) {
    Entry entry = book.find(follow.key());
    if (entry == null) {
      // The job may still be on its way, on a connection that only the giver knows to be broken.
      drop(tickets.values().stream().filter(ticket -> ticket.token == follow.token()).toList());
      book.send(port, new Note.Absent(follow.key(), book.forgotten()));
      return;
    }
    if (!entry.job().hasEnded()) {
      book.follow(follow.key(), port);
    }
    book.send(port, new Note.Report(follow.key(), entry.job()));
  }

  void cancel(Entry entry) {
    book.save(entry.toBeCancelled());
    book.afterCommit(() -> world.kill(entry.id()));
  }

  void ended(String id, int status, String message) {
    book.end(requireNonNull(book.open(new Key(id, Role.RUNNER))), status, message);
    requireNonNull(running.remove(id)).forEach(taken::remove);
    serve();
  }

  void forget(Port port) {
    drop(tickets.values().stream().filter(ticket -> ticket.claim.port == port).toList());
  }

  /** A ticket that does not fit is kept aside, since the machine may be declared anew. */
  private void enqueue(Ticket ticket) {
    String why = misfit(ticket.ask.needs());
    if (why.isEmpty()) {
      queue.add(ticket);
    } else {
      book.send(ticket.claim.port, new Note.Unfit(ticket.claim.key, why));
    }
  }

  private void drop(List<Ticket> dropped) {
    for (Ticket ticket : dropped) {
      tickets.remove(ticket.claim);
      queue.remove(ticket);
      if (ticket.granted != null) {
        ticket.granted.forEach(taken::remove);
      }
    }
    serve();
  }

  private void serve() {
    while (!held && !queue.isEmpty()) {
      List<Integer> processors = machine.choose(queue.first().ask.needs(), taken);
      if (processors.isEmpty()) {
        return;
      }
      grant(queue.removeFirst(), processors);
    }
  }

  private void grant(Ticket ticket, List<Integer> processors) {
    ticket.granted = processors;
    taken.addAll(processors);
    book.send(ticket.claim.port, new Note.Grant(ticket.claim.key, ticket.token));
  }
}
