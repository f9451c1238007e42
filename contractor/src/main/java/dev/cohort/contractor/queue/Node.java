package dev.cohort.contractor.queue;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.NodeStatus;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One machine's part in the queue. Each call that changes something is one step, which is stored
 * whole before anything follows from it. {@link Note} has the protocol. Calls must not overlap.
 */
public final class Node {
  private final Surroundings world;
  private final Book book;
  private final Floor floor;
  private final Map<Peer, Reach> reach = new HashMap<>();
  private final Map<Role, Dispatcher> dispatchers = new EnumMap<>(Role.class);

  /** Makes a node that holds its jobs back. Nothing happens before {@link #recover}. */
  public Node(Ledger ledger, Surroundings world, Machine machine) {
    this.world = world;
    book = new Book(ledger, world);
    floor = new Floor(book, world, machine);
    reach.put(Peer.HERE, new Reach.Up(book.self, ledger.identity()));
    for (Role role : List.of(Role.SENDER, Role.KEEPER)) {
      dispatchers.put(role, new Dispatcher(role, book, world, reach));
    }
  }

  /** Takes up what is stored. Jobs that were running have died with the last executive. */
  public void recover() {
    for (Entry entry : book.unfinished()) {
      if (entry.role() == Role.RUNNER) {
        book.end(entry, 1, "the executive on " + world.name() + " died while the job ran");
      } else if (entry.role() != Role.SLURM) {
        dispatcher(entry.role()).add(entry);
      }
    }
    settle();
  }

  /** Lets the waiting jobs go on, or keeps them where they are and takes no others. */
  public void hold(boolean held) {
    floor.hold(held);
    dispatchers.values().forEach(held ? Dispatcher::hold : Dispatcher::release);
    settle();
  }

  /** Queues a new job. */
  public void submit(Order order) {
    String first = order.nodes().getFirst();
    Event submission = book.event(Kind.QUEUED, world.name(), "");
    Entry entry =
        world.isHere(first)
            ? Entry.of(order, Role.KEEPER, first, submission)
            : Entry.of(order, Role.SENDER, "", submission);
    dispatcher(entry.role()).add(book.save(entry));
    settle();
  }

  /** Stores an entry of a job that Slurm has. */
  public void record(Entry entry) {
    book.save(entry);
    settle();
  }

  /** Ends a job, now or as soon as the node that has it is reached. */
  public void cancel(String id) {
    for (Role role : List.of(Role.SENDER, Role.KEEPER, Role.RUNNER)) {
      cancel(new Key(id, role));
    }
    settle();
  }

  /** Hears that a job which was started here is over. */
  public void ended(String id, int status, String message) {
    floor.ended(id, status, message);
    settle();
  }

  /** Changes the processors. Running jobs keep theirs. */
  public void resize(Machine machine) {
    floor.resize(machine);
    settle();
  }

  /** Takes a note that has come on a connection which has not been reported as ended. */
  public void receive(Port port, Note note) {
    handle(port, note);
    settle();
  }

  /** Hears that a node has been dialled, and has a store of that identity. */
  public void connected(Peer peer, Port port, String queue) {
    change(peer, new Reach.Up(port, queue));
  }

  /** Hears that a node does not answer, or that the connection to it has ended. */
  public void unreachable(Peer peer, String why) {
    change(peer, new Reach.Down(why));
  }

  /** Tells whether a node that is down should be dialled again, and else forgets that it is. */
  public boolean stillWants(Peer peer) {
    boolean wanted = dispatchers.values().stream().anyMatch(each -> each.wants(peer));
    if (!wanted) {
      reach.remove(peer);
    }
    return wanted;
  }

  /** Hears that a connection which another node made has ended. */
  public void hungUp(Port port) {
    book.forget(port);
    floor.forget(port);
    settle();
  }

  /** Returns an entry, if there is one. */
  public @Nullable Entry find(Key key) {
    return book.find(key);
  }

  /** Returns the entries of the jobs that have not ended. */
  public List<Entry> unfinished() {
    return book.unfinished();
  }

  /** Returns the other node to which an entry's job has been handed, if it has. */
  public @Nullable Peer takerOf(Entry entry) {
    if (entry.handover() == null || !dispatchers.containsKey(entry.role())) {
      return null;
    }
    Peer taker = dispatcher(entry.role()).takerOf(entry);
    return taker.equals(Peer.HERE) ? null : taker;
  }

  /** Returns an entry's record, which says so if it may be out of date. */
  public JobRecord show(Entry entry) {
    Peer taker = entry.job().hasEnded() ? null : takerOf(entry);
    return taker != null && reach.get(taker) instanceof Reach.Down down
        ? entry.noting(taker.name() + " is out of reach: " + down.why()).job()
        : entry.job();
  }

  /** Says why this machine could never hold a job, or nothing if it could. */
  public String misfit(Needs needs) {
    return floor.misfit(needs);
  }

  /** Returns what this machine has and does. */
  public NodeStatus status() {
    return floor.status();
  }

  private void cancel(Key key) {
    Entry entry = book.open(key);
    if (entry != null && key.role() == Role.RUNNER) {
      floor.cancel(entry);
    } else if (entry != null) {
      dispatcher(key.role()).cancel(entry);
    }
  }

  private void change(Peer peer, Reach now) {
    reach.put(peer, now);
    dispatchers.values().forEach(each -> each.reachChanged(peer));
    settle();
  }

  private void handle(Port port, Note note) {
    switch (note) {
      case Note.Ask ask -> floor.ask(port, ask);
      case Note.Withdraw _ -> floor.withdraw(port, note.key());
      case Note.Follow follow -> floor.follow(port, follow);
      case Note.Cancel _ -> cancel(note.key());
      case Note.Take take -> {
        Entry entry = floor.take(port, take);
        if (entry != null && entry.role() == Role.KEEPER) {
          dispatcher(Role.KEEPER).add(entry);
        }
      }
      case Note.Answer answer ->
          reach.forEach(
              (peer, how) -> {
                if (how instanceof Reach.Up up && up.port() == port) {
                  dispatcher(note.key().role().previous()).hear(peer, answer);
                }
              });
    }
  }

  private Dispatcher dispatcher(Role role) {
    return requireNonNull(dispatchers.get(role));
  }

  private void settle() {
    book.settle(note -> handle(book.self, note));
  }
}
