package dev.cohort.contractor.queue;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's entries, and those who follow them. Nothing leaves it before its cause is stored. */
final class Book {
  private final Ledger ledger;
  private final Surroundings world;
  private final Map<Key, Entry> unfinished = new LinkedHashMap<>();
  private final Map<Key, Set<Port>> followers = new HashMap<>();
  private final Queue<Runnable> effects = new ArrayDeque<>();
  private final Queue<Note> ownNotes = new ArrayDeque<>();

  /** The node's connection to itself. */
  final Port self = ownNotes::add;

  Book(Ledger ledger, Surroundings world) {
    this.ledger = ledger;
    this.world = world;
    ledger.unfinished().forEach(entry -> unfinished.put(entry.key(), entry));
  }

  @Nullable Entry find(Key key) {
    Entry entry = unfinished.get(key);
    return entry != null ? entry : ledger.find(key);
  }

  /** Returns an entry whose job has not ended. */
  @Nullable Entry open(Key key) {
    return unfinished.get(key);
  }

  long forgotten() {
    return ledger.forgotten();
  }

  List<Entry> unfinished() {
    return List.copyOf(unfinished.values());
  }

  Entry save(Entry entry) {
    Key key = entry.key();
    ledger.save(entry);
    for (Port follower : followers.getOrDefault(key, Set.of())) {
      send(follower, new Note.Report(key, entry.job()));
    }
    if (entry.job().hasEnded()) {
      unfinished.remove(key);
      followers.remove(key);
    } else {
      unfinished.put(key, entry);
    }
    afterCommit(() -> world.changed(entry));
    return entry;
  }

  void end(Entry entry, int status, String message) {
    save(entry.ended(world.now(), world.name(), status, message));
  }

  Event event(Kind kind, String node, String detail) {
    return new Event(world.now(), kind, node, List.of(), detail);
  }

  void follow(Key key, Port port) {
    followers.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(port);
  }

  void forget(Port port) {
    followers.values().forEach(ports -> ports.remove(port));
  }

  void send(Port port, Note note) {
    if (port == self) {
      port.send(note);
    } else {
      afterCommit(() -> port.send(note));
    }
  }

  void afterCommit(Runnable effect) {
    effects.add(effect);
  }

  /** Ends a step. The node's notes to itself belong to it, so all its roles share one commit. */
  void settle(Consumer<Note> receiver) {
    while (!ownNotes.isEmpty()) {
      receiver.accept(ownNotes.remove());
    }
    ledger.commit();
    while (!effects.isEmpty()) {
      effects.remove().run();
    }
  }
}
