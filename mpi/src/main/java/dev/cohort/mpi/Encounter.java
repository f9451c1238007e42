package dev.cohort.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.control.SpawnedProgram;
import dev.cohort.mpi.dynamic.Children;
import dev.cohort.mpi.dynamic.Conference;
import dev.cohort.mpi.dynamic.Introduction;
import dev.cohort.mpi.dynamic.Line;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Context.Lane;
import dev.cohort.mpi.engine.Members;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call that joins a communicator's ranks to a group that may be of other jobs. */
final class Encounter {
  final Comm comm;
  final String call;
  final int root;
  private final ErrorClass failureClass;
  private final Line.Opener opener;
  private @Nullable Children children;
  private boolean takesNextCaller;

  /**
   * Makes one whose root finds the other root in some way.
   *
   * @param failureClass the class of the errors that the other group causes
   */
  Encounter(Comm comm, String call, int root, ErrorClass failureClass, Line.Opener opener) {
    this.comm = comm;
    this.call = call;
    this.root = root;
    this.failureClass = failureClass;
    this.opener = opener;
  }

  static Encounter spawning(Comm comm, String call, @Nullable List<Launch> programs, int root) {
    List<Launch> copy = programs == null ? List.of() : new ArrayList<>(programs);
    var children = new Children();
    Line.Opener opener =
        () -> {
          if (copy.isEmpty() || copy.contains(null)) {
            throw new MpiException(ErrorClass.ARG, "the root has given no program");
          }
          List<SpawnedProgram> checked = copy.stream().map(Launch::checked).toList();
          Duration timeout = Collections.max(copy.stream().map(Launch::timeout).toList());
          return children.start(comm.owner.relations(), checked, timeout);
        };
    var encounter = new Encounter(comm, call, root, ErrorClass.SPAWN, opener);
    encounter.children = children;
    return encounter;
  }

  static Encounter accepting(Comm comm, String call, @Nullable Port port, int root) {
    Line.Opener opener =
        () -> {
          if (port == null || port.relations != comm.owner.relations()) {
            throw new MpiException(ErrorClass.PORT, "the root must give a port that it has opened");
          }
          return port.doorway.next();
        };
    var encounter = new Encounter(comm, call, root, ErrorClass.PORT, opener);
    encounter.takesNextCaller = true;
    return encounter;
  }

  /** Makes a call that an interceptor sees as one, and whose errors go to the handler. */
  static <T> T asOneCall(Comm comm, String call, int root, Supplier<T> body) {
    return Interception.around(
        comm,
        call,
        root,
        Mpi.UNDEFINED,
        () -> {
          comm.requireLive(call);
          try {
            return body.get();
          } catch (MpiException e) {
            throw comm.raise(call, e);
          }
        });
  }

  /** Makes the call, and waits for it. */
  Comm run() {
    return Interception.around(
        comm,
        call,
        root,
        Mpi.UNDEFINED,
        () -> {
          check();
          Context own = Creation.duplicate(comm, call);
          return asOneCall(comm, call, root, () -> meet(own));
        });
  }

  /** Makes the call for this rank alone. */
  Comm runAlone() {
    var self = new Members(new int[] {comm.owner.peer});
    return asOneCall(
        comm,
        call,
        Mpi.UNDEFINED,
        () -> meet(new Context(self, null, 0, new int[] {comm.owner.contextIds.take()})));
  }

  /** Starts the call. */
  ValueRequest<Comm> start() {
    check();
    var transfer = new Encountering(this);
    return Request.launch(new ValueRequest<>(transfer, transfer::result));
  }

  private void check() {
    comm.requireLive(call);
    comm.requireIntra(call);
    if (root < 0 || root >= comm.size()) {
      throw comm.fail(ErrorClass.ROOT, call, "root " + root + " is not a rank of " + comm.size());
    }
  }

  /**
   * Meets the other group. Its errors are for the caller to raise.
   *
   * @param own this group with new ids, which go to the result or are freed
   */
  Comm meet(Context own) {
    Rank owner = comm.owner;
    var group = new Comm(owner, own, owner.bootstrap);
    try (Children _ = children) {
      while (true) {
        Line.Opener atRoot = own.rank() == root ? opener : null;
        var conference = new Conference(text -> allGather(group, text), root, atRoot, failureClass);
        try (conference;
            var introduction = new Introduction(owner.relations(), own, conference, children)) {
          return new Comm(owner, introduction.run(), comm);
        } catch (MpiException e) {
          if (!takesNextCaller || !conference.hasOtherGroupFailed()) {
            throw e;
          }
        }
      }
    } catch (RuntimeException e) {
      group.close();
      throw e;
    }
  }

  private static List<String> allGather(Comm group, String mine) {
    if (group.size() == 1) {
      return List.of(mine);
    }
    Gathered<byte[]> all =
        new InferredCounts(group, "among this group").allGather(Buf.of(mine.getBytes(UTF_8)));
    List<String> texts = new ArrayList<>();
    for (int rank = 0; rank < all.size(); rank++) {
      texts.add(new String(all.data(), all.offset(rank), all.count(rank), UTF_8));
    }
    return texts;
  }

  /** Waits for a communicator's operations and for its other ranks, and closes it. */
  static void disconnect(Comm comm) {
    asOneCall(
        comm,
        "disconnect",
        Mpi.UNDEFINED,
        () -> {
          var guests = comm.engine.guests();
          Context all =
              comm.isInter() ? Creation.bothGroups(comm) : comm.context.in(Lane.BOTH_GROUPS);
          try (comm) {
            comm.owner.relations().await(() -> !guests.isBusy(comm.context));
            try {
              new Comm(comm.owner, all, comm.owner.bootstrap).barrier();
            } catch (MpiException e) {
              // Ranks that have left in good order are as good as disconnected.
              MpiException breach = guests.breachOf(comm.context.id());
              if (breach != null) {
                throw breach;
              }
            }
          }
          return true;
        });
  }
}
