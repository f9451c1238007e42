package dev.cohort.compat;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The active ones in an array of a facade's requests. Its results are indices in that array. */
public final class Requests {
  private final List<Request> active;
  private final int[] places;

  /**
   * Picks them out.
   *
   * @param running gives Cohort's request, or null for one that is not active
   */
  public <R> Requests(@Nullable R[] requests, Function<R, @Nullable Request> running) {
    active = new ArrayList<>(requests.length);
    places = new int[requests.length];
    for (int i = 0; i < requests.length; i++) {
      R request = requests[i];
      Request found = request == null ? null : running.apply(request);
      if (found != null) {
        places[active.size()] = i;
        active.add(found);
      }
    }
  }

  /** Returns whether none is active. */
  public boolean isEmpty() {
    return active.isEmpty();
  }

  /** Completes all if that takes no waiting: {@code MPI_Testall}. */
  public boolean testAll() {
    return Request.testAll(active);
  }

  /**
   * Completes one: {@code MPI_Waitany}, {@code MPI_Testany}. The result is {@link Mpi#UNDEFINED} if
   * none is active, and empty if there would be a wait that is not wanted.
   */
  public OptionalInt any(boolean waits) {
    OptionalInt done = waits ? OptionalInt.of(Request.awaitAny(active)) : Request.testAny(active);
    return done.orElse(Mpi.UNDEFINED) < 0 ? done : OptionalInt.of(places[done.getAsInt()]);
  }

  /** Completes those that can be: {@code MPI_Waitsome}, {@code MPI_Testsome}. */
  public int[] some(boolean waits) {
    int[] done = waits ? Request.awaitSome(active) : Request.testSome(active);
    return Arrays.stream(done).map(index -> places[index]).toArray();
  }
}
