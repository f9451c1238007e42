package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Arrival;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Protocol;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.window.Access.Kind;

/**
 * One request at its target. Whatever fails, the operand is received and the reply is sent, so that
 * the origin is never left waiting.
 */
final class Serving extends Operation {
  private enum Stage {
    REQUEST,
    DATA,
    REPLY
  }

  private final Server server;
  private final Server.Origin origin;
  private final Arrival arrival;
  private final byte[] request;
  private final Access access = new Access();
  private final Span target = new Span();
  private final Span operand = new Span();
  private final Span result = new Span();
  private Stage stage = Stage.REQUEST;
  private int outcome = Wire.SUCCESS;

  Serving(Server server, Server.Origin origin, Arrival arrival) {
    this.server = server;
    this.origin = origin;
    this.arrival = arrival;
    request = new byte[Math.toIntExact(arrival.length())];
  }

  boolean isExclusive() {
    return access.kind == Kind.LOCK_EXCLUSIVE;
  }

  @Override
  protected void begin(Engine engine) {
    Span into = Span.over(request, request.length);
    startChild(new Receive(into).into(into, 0, into.bytes(), null).from(arrival, 0), engine);
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null) {
      refuse(error.errorClass());
    }
    if (stage == Stage.REQUEST && error == null) {
      dispatch(Wire.read(request, access, operand), engine);
    } else if (stage == Stage.DATA) {
      perform(engine);
    } else {
      end(engine);
    }
  }

  private void dispatch(byte[] type, Engine engine) {
    switch (access.kind) {
      case LOCK_SHARED, LOCK_EXCLUSIVE -> server.queueForLock(this, engine);
      case FLUSH, UNLOCK -> {
        if (access.kind == Kind.UNLOCK) {
          server.exposure.guards.unlock();
        }
        server.grantLocks(engine);
        outcome = origin.outcome;
        origin.outcome = Wire.SUCCESS;
        confirm(engine);
      }
      default -> {
        attempt(() -> prepare(type));
        if (Wire.hasDataApart(access)) {
          stage = Stage.DATA;
          Span into = isInPlace() ? target : operand;
          startChild(origin.remote.receive(Wire.DATA, into, bytesUnlessRefused()), engine);
        } else {
          perform(engine);
        }
      }
    }
  }

  /** Returns whether a message goes straight to or from the window. */
  private boolean isInPlace() {
    return access.kind == Kind.GET || (access.kind == Kind.PUT && Wire.hasDataApart(access));
  }

  private void prepare(byte[] type) {
    access.type = server.vocabulary.type(type);
    Protocol.require(
        access.bytes <= Sizes.times(access.count, access.type.size()), "too long an access");
    server.exposure.requireWithin(access);
    if (access.kind == Kind.COMBINE) {
      access.reducer = server.vocabulary.reducer(access.operator, access.type);
    }
    if (isInPlace()) {
      server.exposure.open(target, access);
      return;
    }
    if (Wire.hasDataApart(access)) {
      reserve(operand);
    }
    if (access.fetches) {
      reserve(result);
    }
  }

  private void reserve(Span span) {
    span.wrap(new long[Math.toIntExact(Math.ceilDiv(access.bytes, Long.BYTES))], 0, access.bytes);
  }

  private void perform(Engine engine) {
    if (!isInPlace()) {
      attempt(() -> server.exposure.perform(access, target, operand, result));
    } else if (access.kind == Kind.PUT) {
      attempt(() -> target.close(access.bytes));
    }
    if (access.fetches) {
      stage = Stage.REPLY;
      Span from = isInPlace() ? target : result;
      startChild(origin.remote.send(Wire.REPLY, from, bytesUnlessRefused(), outcome), engine);
    } else {
      origin.outcome = origin.outcome == Wire.SUCCESS ? outcome : origin.outcome;
      end(engine);
    }
  }

  /** Answers a request that touches no data. */
  void confirm(Engine engine) {
    stage = Stage.REPLY;
    startChild(origin.remote.signal(Wire.REPLY, outcome), engine);
  }

  private void end(Engine engine) {
    target.close(0);
    complete(engine);
    origin.onServed(engine);
  }

  private long bytesUnlessRefused() {
    return outcome == Wire.SUCCESS ? access.bytes : 0;
  }

  private void attempt(Runnable step) {
    try {
      if (outcome == Wire.SUCCESS) {
        step.run();
      }
    } catch (MpiException e) {
      refuse(e.errorClass());
    } catch (AssertionError e) {
      refuse(ErrorClass.OP);
    }
  }

  private void refuse(ErrorClass failure) {
    if (outcome == Wire.SUCCESS) {
      outcome = Wire.outcome(failure);
    }
  }
}
