package dev.cohort.contractor.queue;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord.State;
import dev.cohort.contractor.queue.Entry.Handover;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The giving side of a node, for the jobs that it has in one role. It takes each round its nodes,
 * leaves a ticket with each, and hands it to the first that grants one.
 */
final class Dispatcher {
  private static final String LOST_QUEUE = "has lost its queue";

  private final Role role;
  private final Book book;
  private final Surroundings world;
  private final Map<Peer, Reach> reach;
  private final Map<String, Round> rounds = new HashMap<>();
  private final NavigableSet<Round> waiting = byPlace();
  private final NavigableSet<Round> granted = byPlace();

  /** One job travels at a time, so that none overtakes it. */
  private @Nullable Entry travelling;

  private boolean held = true;

  Dispatcher(Role role, Book book, Surroundings world, Map<Peer, Reach> reach) {
    this.role = role;
    this.book = book;
    this.world = world;
    this.reach = reach;
  }

  /** Takes charge of a job that is new here, or that was stored before a restart. */
  void add(Entry entry) {
    if (entry.handover() != null) {
      dial(takerOf(entry));
      follow(entry);
    } else {
      Round round = new Round(entry, name -> peerOf(entry, name));
      rounds.put(entry.id(), round);
      waiting.add(round);
      advance(round);
    }
  }

  void release() {
    if (held) {
      held = false;
      List.copyOf(waiting).forEach(this::advance);
    }
  }

  /** Keeps all jobs where they are. */
  void hold() {
    held = true;
    waiting.forEach(this::withdraw);
  }

  void cancel(Entry entry) {
    if (entry.handover() == null) {
      close(entry.id());
      book.end(entry.toBeCancelled(), Entry.CANCELLED, "");
    } else {
      book.save(entry.toBeCancelled());
      send(takerOf(entry), new Note.Cancel(takersKey(entry.id())));
    }
  }

  /** Hears that a connection has come or gone. Tickets do not outlast one. */
  void reachChanged(Peer peer) {
    if (travelling != null && takerOf(travelling).equals(peer)) {
      travelling = null;
    }
    for (Entry entry : handedTo(peer)) {
      follow(entry);
    }
    for (Round round : List.copyOf(waiting)) {
      round.answers.remove(peer);
      advance(round);
    }
    handOver();
  }

  boolean wants(Peer peer) {
    return !handedTo(peer).isEmpty()
        || (!held && waiting.stream().anyMatch(round -> round.nodes.containsKey(peer)));
  }

  void hear(Peer peer, Note.Answer answer) {
    Entry entry = book.open(new Key(answer.key().id(), role));
    Round round = rounds.get(answer.key().id());
    if (entry == null) {
      return;
    }
    if (answer instanceof Note.Report || answer instanceof Note.Absent) {
      Handover handover = entry.handover();
      if (handover != null && takerOf(entry).equals(peer)) {
        hearFate(entry, handover, answer);
      }
    } else if (round != null && round.answers.containsKey(peer)) {
      round.answers.put(peer, answer);
      String node = requireNonNull(round.nodes.get(peer));
      if (answer instanceof Note.Grant) {
        granted.add(round);
      } else if (answer instanceof Note.Unfit unfit) {
        noteOnce(round, Kind.SKIPPED, node, "it " + unfit.why());
      } else if (!peer.equals(Peer.HERE)) {
        noteOnce(round, Kind.FORWARDED, node, "it is busy");
      }
      advance(round);
    }
    handOver();
  }

  /** Returns the node to which a job has been handed. */
  Peer takerOf(Entry entry) {
    return peerOf(entry, requireNonNull(entry.handover()).node());
  }

  private void hearFate(Entry entry, Handover handover, Note.Answer answer) {
    if (travelling != null && travelling.id().equals(entry.id())) {
      travelling = null;
    }
    if (answer instanceof Note.Report report) {
      Handover confirmed = new Handover(handover.node(), handover.queue(), handover.token(), true);
      book.save(entry.with(report.job(), confirmed));
    } else if (answer instanceof Note.Absent absent
        && entry.order().place() <= absent.forgotten()) {
      lose(entry, handover, "has been told to forget jobs");
    } else if (handover.confirmed()) {
      lose(entry, handover, LOST_QUEUE);
    } else if (entry.cancelled()) {
      book.end(entry, Entry.CANCELLED, "");
    } else {
      Event back = book.event(Kind.QUEUED, world.name(), "it never reached " + handover.node());
      add(book.save(entry.with(entry.job(), null).after(back, State.QUEUED)));
    }
  }

  /** Asks the next node, if all before it have declined. */
  private void advance(Round round) {
    if (held) {
      return;
    }
    for (Map.Entry<Peer, String> node : round.nodes.entrySet()) {
      Peer peer = node.getKey();
      Note answer = round.answers.get(peer);
      if (answer instanceof Note.Ask || answer instanceof Note.Grant) {
        return;
      }
      if (answer == null) {
        if (!round.hasDialled && !peer.equals(Peer.HERE)) {
          round.hasDialled = true;
          round.nodes.keySet().forEach(this::dial);
        }
        if (!(reach.get(peer) instanceof Reach.Down down)) {
          ask(round, peer);
          return;
        }
        noteOnce(round, Kind.SKIPPED, node.getValue(), "it is down: " + down.why());
      }
    }
    Entry entry = entryOf(round);
    String hopeless = round.hopeless();
    if (!hopeless.isEmpty()) {
      close(entry.id());
      book.end(entry, 1, hopeless);
    } else if (entry.job().history().getLast().kind() != Kind.QUEUED) {
      book.save(entry.after(book.event(Kind.QUEUED, world.name(), "it is back"), State.QUEUED));
    }
  }

  private void ask(Round round, Peer peer) {
    if (reach.get(peer) instanceof Reach.Up) {
      Order order = round.order;
      Note ask = new Note.Ask(takersKey(order.id()), order.place(), order.needs());
      round.answers.put(peer, ask);
      send(peer, ask);
    }
  }

  private void handOver() {
    while (travelling == null && !granted.isEmpty()) {
      Round round = granted.removeFirst();
      Peer peer = round.grantor();
      if (peer != null
          && reach.get(peer) instanceof Reach.Up up
          && round.answers.remove(peer) instanceof Note.Grant grant) {
        String node = requireNonNull(round.nodes.get(peer));
        Entry entry = entryOf(round);
        close(entry.id());
        if (!peer.equals(Peer.HERE)) {
          entry = entry.after(book.event(Kind.FORWARDED, node, ""), State.FORWARDED);
        }
        Handover handover = new Handover(node, up.queue(), grant.token(), false);
        travelling = book.save(entry.with(entry.job(), handover));
        String keeper = role == Role.SENDER ? node : entry.keeper();
        Entry next = new Entry(entry.order(), role.next(), keeper, entry.job(), null, false);
        send(peer, new Note.Take(next.key(), grant.token(), next));
      }
    }
  }

  private void follow(Entry entry) {
    Handover handover = requireNonNull(entry.handover());
    if (reach.get(takerOf(entry)) instanceof Reach.Up up) {
      if (!up.queue().equals(handover.queue())) {
        lose(entry, handover, LOST_QUEUE);
        return;
      }
      book.send(up.port(), new Note.Follow(takersKey(entry.id()), handover.token()));
      if (entry.cancelled()) {
        book.send(up.port(), new Note.Cancel(takersKey(entry.id())));
      }
    }
  }

  /** The job may have run, so it must not go anywhere else. */
  private void lose(Entry entry, Handover handover, String why) {
    book.end(entry, 1, "the job was handed to " + handover.node() + ", which " + why);
  }

  private void close(String id) {
    Round round = requireNonNull(rounds.remove(id));
    waiting.remove(round);
    withdraw(round);
  }

  private void withdraw(Round round) {
    granted.remove(round);
    for (Peer peer : round.answers.keySet()) {
      send(peer, new Note.Withdraw(takersKey(round.order.id())));
    }
    round.answers.clear();
  }

  /** A node that keeps coming and going must not fill the history. */
  private void noteOnce(Round round, Kind kind, String node, String detail) {
    Entry entry = entryOf(round);
    if (entry.job().history().stream().noneMatch(e -> e.kind() == kind && e.node().equals(node))) {
      book.save(entry.after(book.event(kind, node, detail), State.QUEUED));
    }
  }

  private List<Entry> handedTo(Peer peer) {
    return book.unfinished().stream()
        .filter(entry -> entry.role() == role && entry.handover() != null)
        .filter(entry -> takerOf(entry).equals(peer))
        .toList();
  }

  private Peer peerOf(Entry entry, String name) {
    boolean isHere = name.equals(entry.keeper()) || world.isHere(name);
    return isHere ? Peer.HERE : new Peer(name, entry.order().ssh());
  }

  private void dial(Peer peer) {
    if (!peer.equals(Peer.HERE)) {
      book.afterCommit(() -> world.dial(peer));
    }
  }

  private void send(Peer peer, Note note) {
    if (reach.get(peer) instanceof Reach.Up up) {
      book.send(up.port(), note);
    }
  }

  private Entry entryOf(Round round) {
    return requireNonNull(book.open(new Key(round.order.id(), role)));
  }

  private Key takersKey(String id) {
    return new Key(id, role.next());
  }

  private static NavigableSet<Round> byPlace() {
    return new TreeSet<>(Comparator.comparing((Round round) -> round.order, Order.BY_PLACE));
  }
}
