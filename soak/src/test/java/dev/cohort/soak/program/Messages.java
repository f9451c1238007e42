package dev.cohort.soak.program;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Message;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Operations;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Point-to-point traffic. All ranks walk one list of letters, and send or receive those that are
 * theirs, so a blocking call waits only for calls that come no later. The model is the standard's
 * rule: a receive gets its sender's earliest letter that matches and that no earlier one took.
 */
final class Messages {
  private static final int TAGS = 3;

  private record Letter(int id, int from, int to, int tag, int count) {}

  private record Receipt(int source, int tag, Cells cells, Supplier<Status> status) {}

  /** How a rank receives in this step. One way for all letters leaves none without a receive. */
  private enum Habit {
    EXACT,
    ANY_TAG,
    ANY_SOURCE,
    ANYTHING,
    /** Before anything is sent, which allows the ready mode. */
    EARLY,
    /** After it has sent everything, and the last letter first. */
    LATE;

    boolean suitsBlockingSends() {
      return this == EXACT || this == ANY_TAG || this == EARLY;
    }
  }

  private final Step step;
  private final Comm comm;
  private final List<Habit> habits;
  private final List<Letter> letters = new ArrayList<>();
  private final List<Letter> unread;
  private final List<Receipt> receipts = new ArrayList<>();
  private final List<Request> requests = new ArrayList<>();

  Messages(Step step) {
    this.step = step;
    comm = step.comm;
    Dice dice = step.shared;
    habits = Stream.generate(() -> dice.pick(Habit.values())).limit(step.size).toList();
    // Floods of short letters, or a few long ones; between all ranks, or to a few.
    int total = dice.size(150);
    int longest = Math.min(Step.MOST_CELLS, 4 * Step.MOST_CELLS / (total + 1));
    int receivers = dice.oneIn(3) ? 1 + dice.below(step.size) : step.size;
    for (int id = 0; id < total; id++) {
      int tag = TAGS * step.number + dice.below(TAGS);
      letters.add(
          new Letter(id, dice.below(step.size), dice.below(receivers), tag, dice.size(longest)));
    }
    unread = new ArrayList<>(letters.stream().filter(letter -> letter.to == step.rank).toList());
  }

  void run() {
    Habit habit = habits.get(step.rank);
    if (habit == Habit.EARLY) {
      unread.forEach(this::receive);
    }
    if (habits.contains(Habit.EARLY)) {
      comm.barrier();
    }
    for (Letter letter : letters) {
      if (letter.from == step.rank) {
        send(letter);
      }
      if (letter.to == step.rank && habit != Habit.EARLY && habit != Habit.LATE) {
        receive(letter);
      }
    }
    if (habit == Habit.LATE) {
      unread.reversed().forEach(this::receive);
    }
    completeRequests();
    receipts.forEach(this::check);
    if (habits.contains(Habit.ANYTHING)) {
      comm.barrier(); // Or it might take a letter of the next step.
    }
  }

  private void send(Letter letter) {
    Buf<long[]> data = step.cells(letter.count).fill(i -> step.value(letter.id, i)).buf;
    boolean mayBlock = letter.to != step.rank && habits.get(letter.to).suitsBlockingSends();
    if (mayBlock && step.own.oneIn(2)) {
      send(comm, data, letter);
    } else if (step.own.oneIn(4)) {
      start(send(comm.persistent(), data, letter));
    } else {
      requests.add(send(comm.async(), data, letter));
    }
  }

  private <R> R send(Operations<R> calls, Buf<long[]> data, Letter letter) {
    int mode = step.own.below(6);
    if (mode == 0) {
      return calls.sendSynchronous(data, letter.to, letter.tag);
    } else if (mode == 1) {
      return calls.sendBuffered(data, letter.to, letter.tag);
    } else if (mode == 2 && habits.get(letter.to) == Habit.EARLY) {
      return calls.sendReady(data, letter.to, letter.tag);
    }
    return calls.send(data, letter.to, letter.tag);
  }

  private Request start(PersistentRequest request) {
    request.start();
    requests.add(request);
    return request;
  }

  private void receive(Letter letter) {
    Habit habit = habits.get(step.rank);
    boolean anything = habit == Habit.ANYTHING;
    int source = anything || habit == Habit.ANY_SOURCE ? Mpi.ANY_SOURCE : letter.from;
    int tag = anything || habit == Habit.ANY_TAG ? Mpi.ANY_TAG : letter.tag;
    Cells into = step.cells(matching(source, tag).mapToInt(Letter::count).max().orElseThrow());
    Supplier<Status> status;
    int way = step.own.below(habit == Habit.EARLY ? 2 : 7);
    if (way == 0) {
      status = start(comm.persistent().receive(into.buf, source, tag))::status;
    } else if (way <= 2) {
      requests.add(comm.async().receive(into.buf, source, tag));
      status = requests.getLast()::status;
    } else {
      Status done = receiveNow(way, into.buf, source, tag);
      status = () -> done;
    }
    receipts.add(new Receipt(source, tag, into, status));
  }

  private Status receiveNow(int way, Buf<long[]> into, int source, int tag) {
    if (way == 3) {
      Status seen = despiteInterrupts(() -> comm.probe(source, tag));
      Status got = despiteInterrupts(() -> comm.receive(into, seen.source(), seen.tag()));
      step.expect("the probed length", seen.bytes(), got.bytes());
      return got;
    } else if (way == 4) {
      Message message = despiteInterrupts(() -> comm.matchedProbe(source, tag));
      return message.receive(into);
    }
    return despiteInterrupts(() -> comm.receive(into, source, tag));
  }

  /** A call that an interrupt has withdrawn took no message, so it can be made again. */
  private <T> T despiteInterrupts(Supplier<T> call) {
    while (true) {
      try {
        return call.get();
      } catch (MpiException e) {
        if (e.errorClass() != ErrorClass.INTERRUPTED) {
          throw e;
        }
        step.expect("the interrupt flag", Thread.interrupted(), true);
      }
    }
  }

  private void completeRequests() {
    Thread.interrupted(); // An old interrupt would withdraw the receives, and so end the program.
    switch (step.own.below(5)) {
      case 0 -> requests.reversed().forEach(Request::await);
      case 1 -> {
        requests.forEach(_ -> Request.awaitAny(requests));
        step.expect("a wait for no request", Request.awaitAny(requests), Mpi.UNDEFINED);
      }
      case 2 -> {
        for (int left = requests.size(); left > 0; ) {
          left -= Request.awaitSome(requests).length;
        }
      }
      case 3 -> {
        while (!Request.testAll(requests)) {
          // Virtual threads that only yield can keep the carriers from one that has been woken.
          LockSupport.parkNanos(1);
        }
      }
      default -> Request.awaitAll(requests);
    }
  }

  private void check(Receipt receipt) {
    Status status = receipt.status.get();
    Letter due =
        matching(receipt.source, receipt.tag)
            .filter(letter -> letter.from == status.source())
            .findFirst()
            .orElse(null);
    step.expect("a letter for " + status, due != null, true);
    unread.remove(due);
    step.expect("the tag of " + due, status.tag(), due.tag);
    step.expect("the length of " + due, status.bytes(), (long) due.count * Long.BYTES);
    receipt.cells.expect(due.toString(), i -> i < due.count ? step.value(due.id, i) : 0);
  }

  private Stream<Letter> matching(int source, int tag) {
    return unread.stream()
        .filter(letter -> source == Mpi.ANY_SOURCE || source == letter.from)
        .filter(letter -> tag == Mpi.ANY_TAG || tag == letter.tag);
  }
}
