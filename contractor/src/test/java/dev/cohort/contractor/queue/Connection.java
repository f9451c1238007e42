package dev.cohort.contractor.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * A simulated link. Each end learns of a break in its own time, and until then may still get notes
 * that were on their way, even after a new link has been made.
 */
final class Connection {
  /** One node's end. */
  final class End implements Port {
    final SimulatedNode node;
    private final Deque<Note> arriving = new ArrayDeque<>();
    private boolean isOpen = true;

    End(SimulatedNode node) {
      this.node = node;
    }

    @Override
    public void send(Note note) {
      if (!isBroken) {
        (this == caller ? callee : caller).arriving.add(note);
      }
    }

    private void deliver() {
      node.step(queue -> queue.receive(this, arriving.remove()));
    }

    private void close() {
      isOpen = false;
      if (this == caller) {
        node.lose(callee.node);
      } else {
        node.step(queue -> queue.hungUp(this));
      }
    }
  }

  final End caller;
  final End callee;
  private boolean isBroken;

  Connection(SimulatedNode from, SimulatedNode to) {
    caller = new End(from);
    callee = new End(to);
  }

  /** Adds what may happen next. */
  void offer(List<Runnable> moves) {
    for (End end : List.of(caller, callee)) {
      if (end.isOpen && !end.arriving.isEmpty()) {
        moves.add(end::deliver);
      } else if (end.isOpen && isBroken) {
        moves.add(end::close);
      }
    }
  }

  /** Breaks it, with the loss of the last notes each way. */
  void cut(Random random) {
    isBroken = true;
    for (End end : List.of(caller, callee)) {
      for (int lost = random.nextInt(end.arriving.size() + 1); lost > 0; lost--) {
        end.arriving.removeLast();
      }
    }
  }

  void noteDeathOf(SimulatedNode node, Random random) {
    for (End end : List.of(caller, callee)) {
      if (end.node == node) {
        end.isOpen = false;
        cut(random);
      }
    }
  }

  /** Tells whether the caller has given it up, so that what it still carries is stale. */
  boolean isAbandoned() {
    return !caller.isOpen;
  }

  boolean isOver() {
    return !caller.isOpen && !callee.isOpen;
  }
}
