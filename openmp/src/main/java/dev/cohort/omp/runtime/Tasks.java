package dev.cohort.omp.runtime;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A member's tasks. It runs its newest itself, and others take its oldest. */
final class Tasks {
  /** With so many waiting, a new task runs at once, which bounds their memory. */
  private static final int WAITING_PER_THREAD = 16;

  /** A task ends only after its children, so waiting for children waits for all descendants. */
  static final class Task {
    final @Nullable Task parent;
    final @Nullable Region body;
    final AtomicInteger children = new AtomicInteger();

    Task(@Nullable Task parent, @Nullable Region body) {
      this.parent = parent;
      this.body = body;
    }

    boolean descendsFrom(Task ancestor) {
      Task task = parent;
      while (task != null && task != ancestor) {
        task = task.parent;
      }
      return task != null;
    }
  }

  private final Member member;
  private final ArrayDeque<Task> waiting = new ArrayDeque<>();
  private volatile int count;
  private Task running = new Task(null, null);

  Tasks(Member member) {
    this.member = member;
  }

  Task running() {
    return running;
  }

  boolean isInTask() {
    return running.body != null;
  }

  void add(boolean deferrable, Region body) {
    Team team = member.team;
    team.requireAlive();
    Task task = new Task(running, body);
    int threads = team.members.length;
    if (!deferrable || threads == 1 || count >= WAITING_PER_THREAD * threads) {
      run(task, body);
      return;
    }
    running.children.incrementAndGet();
    synchronized (this) {
      waiting.addLast(task);
      count = waiting.size();
    }
    if (!team.hasTasks) {
      team.hasTasks = true;
    }
    team.wake();
  }

  /** Meanwhile runs only descendants, since the task that waits may hold a lock. */
  void awaitChildren() {
    for (int round = 0; running.children.get() > 0; ) {
      round = runOne(running) ? 0 : member.pauses.pause(round);
    }
  }

  /** Runs a waiting task, if there is one, of any ancestor or of the given one. */
  boolean runOne(@Nullable Task ancestor) {
    Member[] members = member.team.members;
    for (int i = 0; i < members.length; i++) {
      Task task = members[(member.index + i) % members.length].tasks.take(i == 0, ancestor);
      if (task != null && task.parent != null && task.body != null) {
        run(task, task.body);
        if (task.parent.children.decrementAndGet() == 0) {
          member.team.wake();
        }
        return true;
      }
    }
    return false;
  }

  private @Nullable Task take(boolean newest, @Nullable Task ancestor) {
    if (count == 0) {
      return null;
    }
    synchronized (this) {
      Task task = newest ? waiting.peekLast() : waiting.peekFirst();
      if (task == null || (ancestor != null && !task.descendsFrom(ancestor))) {
        return null;
      }
      task = newest ? waiting.removeLast() : waiting.removeFirst();
      count = waiting.size();
      return task;
    }
  }

  private void run(Task task, Region body) {
    Task outer = running;
    running = task;
    member.apart++;
    try {
      body.run(member);
      awaitChildren();
    } catch (Throwable e) {
      member.cancel(e);
      throw Team.<Error>unchecked(e);
    } finally {
      member.apart--;
      running = outer;
    }
  }
}
