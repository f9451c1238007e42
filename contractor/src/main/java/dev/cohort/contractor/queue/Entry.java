package dev.cohort.contractor.queue;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.JobRecord.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node stores of a job in one role.
 *
 * @param keeper the name of the node on which it waits, once that is known
 * @param job its record, which follows the next role's after a hand-over
 * @param cancelled whether its owner wants it ended
 */
public record Entry(
    Order order,
    Role role,
    String keeper,
    JobRecord job,
    @Nullable Handover handover,
    boolean cancelled) {
  /** The status of a job that was cancelled, as after Ctrl-C. */
  public static final int CANCELLED = 130;

  /**
   * Where a job has been sent.
   *
   * @param queue what tells that node's store from any other
   * @param token the token of its grant
   * @param confirmed whether it has said that it has the job
   */
  public record Handover(String node, String queue, long token, boolean confirmed) {}

  /** Returns the entry of a job that has just been submitted. */
  public static Entry of(Order order, Role role, String keeper, Event submission) {
    JobRecord job =
        new JobRecord(
            order.id(),
            order.work().name(),
            order.needs().processors(),
            order.nodes(),
            State.QUEUED,
            0,
            "",
            List.of(submission));
    return new Entry(order, role, keeper, job, null, false);
  }

  /** Returns the job's id. */
  public String id() {
    return order.id();
  }

  /** Returns its name on its node. */
  public Key key() {
    return new Key(id(), role);
  }

  /** Tells whether the job has been handed over, and its taker has said that it has it. */
  public boolean hasArrived() {
    return handover != null && handover.confirmed();
  }

  /** Returns it after a step. */
  public Entry after(Event event, State state) {
    return after(event, state, 0, "");
  }

  /** Returns it after the job's end. */
  public Entry ended(Instant time, String node, int status, String message) {
    State state = status == 0 ? State.DONE : cancelled ? State.CANCELLED : State.FAILED;
    Event end = new Event(time, Kind.ENDED, node, List.of(), "");
    return state == State.CANCELLED
        ? after(end, state, CANCELLED, "the job was cancelled")
        : after(end, state, status, message);
  }

  /** Returns it with a word on what holds it up. */
  public Entry noting(String message) {
    return with(record(job.state(), job.status(), message, job.history()), handover);
  }

  /** Returns it with another record and hand-over. */
  public Entry with(JobRecord record, @Nullable Handover next) {
    return new Entry(order, role, keeper, record, next, cancelled);
  }

  /** Returns it with its owner's wish to end it. */
  public Entry toBeCancelled() {
    return new Entry(order, role, keeper, job, handover, true);
  }

  private Entry after(Event event, State state, int status, String message) {
    List<Event> history = new ArrayList<>(job.history());
    history.add(event);
    return with(record(state, status, message, history), handover);
  }

  private JobRecord record(State state, int status, String message, List<Event> history) {
    return new JobRecord(
        job.id(), job.name(), job.processors(), job.nodes(), state, status, message, history);
  }
}
