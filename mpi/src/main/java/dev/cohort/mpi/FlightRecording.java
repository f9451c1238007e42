package dev.cohort.mpi;

import dev.cohort.mpi.trace.CallEvent;

/** Makes each call an event of the Flight Recorder. */
final class FlightRecording implements Interceptor {
  /** Returns whether some recording wants the calls. */
  static boolean isWanted() {
    return new CallEvent().isEnabled();
  }

  @Override
  public void intercept(Call call, Runnable proceed) {
    var event = new CallEvent();
    event.begin();
    try {
      proceed.run();
    } finally {
      event.end();
      if (event.shouldCommit()) {
        event.call = call.name();
        event.mode = call.mode().name();
        event.rank = call.comm().owner.world.rank();
        event.communicator = call.comm().name();
        event.peer = call.peer() < 0 ? CallEvent.NONE : call.peer();
        event.tag = call.tag() < 0 ? CallEvent.NONE : call.tag();
        event.bytes = call.bytes();
        event.commit();
      }
    }
  }
}
