package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Activity;
import dev.cohort.mpi.trace.Clock;
import dev.cohort.mpi.trace.Entry;
import dev.cohort.mpi.trace.Recorder;
import dev.cohort.mpi.trace.Recording;
import dev.cohort.mpi.trace.Site;
import dev.cohort.mpi.trace.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Real recorders, with a time that the test sets. */
final class ScriptedJob {
  static final Site SEND = new Site("send", Activity.SEND, "A.java:1", "A.main");
  static final Site RECEIVE = new Site("receive", Activity.RECEIVE, "A.java:2", "A.main");
  static final Site REDUCE = new Site("allReduce", Activity.COLLECTIVE, "A.java:3", "A.main");

  record Ticket(int from, int to, long number) {}

  String comm = "world";

  private final Path folder;
  private final int size;
  private final List<Recorder> recorders = new ArrayList<>();
  private final List<LongUnaryOperator> clocks = new ArrayList<>();
  private final List<Recorder.Visit> visits = new ArrayList<>();
  private long now;
  private long messages;

  ScriptedJob(Path folder, int size) {
    this.folder = folder;
    this.size = size;
  }

  /** Adds so many ranks on the first host. */
  ScriptedJob withRanks(int count) throws IOException {
    for (int rank = 0; rank < count; rank++) {
      add(0, time -> time, new Clock(0, 0, 0));
    }
    return this;
  }

  /** Adds a rank, whose clock is a function of the true time. */
  void add(int leader, LongUnaryOperator clock, Clock measured) throws IOException {
    var recorder = new Recorder(folder, recorders.size(), size, 1, () -> clock.applyAsLong(now));
    recorder.begin(leader, measured);
    recorders.add(recorder);
    clocks.add(clock);
    visits.add(null);
  }

  Recorder at(long time, int rank) {
    now = time;
    return recorders.get(rank);
  }

  void enter(long time, int rank, Site site) {
    visits.set(rank, at(time, rank).enter(site, comm, 0, 7, 8, 0));
  }

  void leave(long time, int rank) {
    at(time, rank).leave(visits.get(rank));
  }

  Ticket send(long time, int from, int to, Traffic kind) {
    long own = clocks.get(from).applyAsLong(time);
    at(time, from).sent(new Entry.Sent(own, to, messages, kind, 7, 8));
    return new Ticket(from, to, messages++);
  }

  void receive(long time, Ticket message) {
    at(time, message.to).received(message.from, message.number);
  }

  /** Has a rank send in a call that takes no time, and another's call end with that message. */
  void pass(long sent, int from, long received, int to) {
    enter(sent, from, SEND);
    Ticket message = send(sent, from, to, Traffic.MESSAGE);
    leave(sent, from);
    receive(received, message);
    leave(received, to);
  }

  Timeline timeline() throws IOException {
    Timeline timeline = new Timeline();
    for (int rank = 0; rank < recorders.size(); rank++) {
      List<byte[]> pieces = new ArrayList<>();
      Recording.export(folder, rank, clocks.get(rank).applyAsLong(now), pieces::add);
      timeline.add(rank, new Recording(pieces.subList(0, pieces.size() - 1)));
    }
    timeline.link();
    return timeline;
  }
}
