package dev.cohort.mpi;

import dev.cohort.mpi.engine.AnyOf;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Completes all or some of several requests. */
final class Completion {
  private Completion() {}

  /** Completes all requests, or none if that needs a wait that is not wanted. */
  static boolean all(String call, List<? extends Request> requests, boolean waits) {
    return isIntercepted(call, requests)
        ? requests.getFirst().intercepted(call, () -> finishAll(requests, waits))
        : finishAll(requests, waits);
  }

  /** Completes at most so many requests, and returns their indices. */
  static int[] some(String call, List<? extends Request> requests, int most, boolean waits) {
    return isIntercepted(call, requests)
        ? requests.getFirst().intercepted(call, () -> finishSome(call, requests, most, waits))
        : finishSome(call, requests, most, waits);
  }

  /** Refuses a null among the requests, and returns whether their rank has an interceptor. */
  static boolean isIntercepted(String call, List<? extends Request> requests) {
    int index = 0;
    for (Request request : requests) {
      if (request == null) {
        throw DataChecks.failure(ErrorClass.REQUEST, call, "request " + index + " is null");
      }
      index++;
    }
    return index > 0 && requests.getFirst().comm.owner.interception != null;
  }

  private static boolean finishAll(List<? extends Request> requests, boolean waits) {
    if (!waits && !pollAll(requests)) {
      return false;
    }
    MpiException first = null;
    for (Request request : requests) {
      try {
        request.finish();
      } catch (MpiException e) {
        if (first == null) {
          first = e;
        } else if (e != first) {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
    return true;
  }

  private static boolean pollAll(List<? extends Request> requests) {
    for (Request request : requests) {
      if (!request.poll()) {
        return false;
      }
    }
    return true;
  }

  private static int[] finishSome(
      String call, List<? extends Request> requests, int most, boolean waits) {
    int[] ready = ready(requests, most);
    if (ready.length == 0) {
      advance(call, active(requests), waits);
      ready = ready(requests, most);
    }
    // A failed request is reported alone, so that no index of a successful one is lost with it.
    for (int index : ready) {
      Operation operation = requests.get(index).operation;
      if (operation != null && operation.error() != null) {
        requests.get(index).finish();
      }
    }
    for (int i = 0; i < ready.length; i++) {
      Request request = requests.get(ready[i]);
      try {
        request.finish();
      } catch (MpiException e) {
        if (i == 0) {
          throw e;
        }
        // It failed only as it was closed, so the next call reports it.
        Handover.postpone(request, e);
        return Arrays.copyOf(ready, i);
      }
    }
    return ready;
  }

  static List<Request> active(List<? extends Request> requests) {
    List<Request> active = new ArrayList<>();
    for (Request request : requests) {
      if (request.operation != null) {
        active.add(request);
      }
    }
    return active;
  }

  private static int[] ready(List<? extends Request> requests, int most) {
    int[] indices = new int[most];
    int found = 0;
    int index = 0;
    for (Request request : requests) {
      if (request.operation != null && request.isReady()) {
        indices[found++] = index;
        if (found == most) {
          return indices;
        }
      }
      index++;
    }
    return Arrays.copyOf(indices, found);
  }

  private static void advance(String call, List<Request> active, boolean waits) {
    if (active.isEmpty()) {
      return;
    }
    Engine engine = active.getFirst().comm.engine;
    List<Operation> operations = new ArrayList<>(active.size());
    for (Request request : active) {
      if (request.comm.engine != engine) {
        throw request.comm.fail(ErrorClass.REQUEST, call, "the requests are of different ranks");
      }
      if (request.transfer != null) {
        request.transfer.onTest();
      }
      operations.add(Objects.requireNonNull(request.operation));
    }
    if (waits && operations.size() == 1) {
      engine.await(operations.getFirst());
    } else if (waits) {
      var any = new AnyOf(operations);
      engine.start(any);
      engine.await(any);
    } else {
      engine.poll();
      if (ready(active, 1).length == 0) {
        engine.onVainTest();
      }
    }
  }
}
