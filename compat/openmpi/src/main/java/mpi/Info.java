package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values in the order of their setting: {@code MPI_Info}. */
@SuppressWarnings("AvoidCommonTypeNames") // The name is Open MPI's.
public final class Info implements Freeable, Cloneable {
  private @Nullable Map<String, String> hints;
  private @Nullable Supplier<Map<String, String>> source;

  /** {@code MPI_Info_create}. */
  public Info() throws MPIException {
    this(Map.of());
  }

  Info(@Nullable Map<String, String> hints) {
    this.hints = hints == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(hints));
  }

  /** {@code MPI_Info_set}. */
  public void set(String key, String value) throws MPIException {
    Guard.global()
        .run(
            () ->
                hints()
                    .put(
                        checked(key, MPI.MAX_INFO_KEY, ErrorClass.INFO_KEY),
                        checked(value, MPI.MAX_INFO_VAL, ErrorClass.INFO_VALUE)));
  }

  /** Returns null if there is no value: {@code MPI_Info_get}. */
  public @Nullable String get(String key) throws MPIException {
    return Guard.global().get(this::hints).get(key);
  }

  /** {@code MPI_Info_delete}. */
  public void delete(String key) throws MPIException {
    if (Guard.global().get(this::hints).remove(key) == null) {
      throw Guard.global().raise(new MpiException(ErrorClass.INFO_NOKEY, "there is no key " + key));
    }
  }

  /** {@code MPI_Info_get_nkeys}. */
  public int size() throws MPIException {
    return Guard.global().get(this::hints).size();
  }

  /** {@code MPI_Info_get_nthkey}. */
  public String getKey(int i) throws MPIException {
    if (i < 0 || i >= size()) {
      throw Guard.global().raise(new MpiException(ErrorClass.ARG, "there is no key number " + i));
    }
    return List.copyOf(hints().keySet()).get(i);
  }

  /** {@code MPI_Info_dup}. */
  public Info dup() throws MPIException {
    return new Info(Guard.global().get(this::hints));
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Info clone() {
    return Guard.unchecked(this::dup);
  }

  /** {@code MPI_Info_free}. */
  @Override
  public synchronized void free() throws MPIException {
    if (this != MPI.INFO_ENV) {
      hints = null;
    }
  }

  /** Returns whether this is {@link MPI#INFO_NULL}, or has been freed. */
  public synchronized boolean isNull() {
    return hints == null;
  }

  synchronized void fillOnDemand(Supplier<Map<String, String>> source) {
    this.source = source;
  }

  /** Returns an argument's hints, of which a null one has none. */
  static Map<String, String> hintsOf(@Nullable Info info) {
    return info == null || info.isNull() ? Map.of() : Map.copyOf(info.hints());
  }

  private synchronized Map<String, String> hints() {
    Map<String, String> live = Guard.live(hints, ErrorClass.INFO, "info");
    if (source != null) {
      live.putAll(source.get());
      source = null;
    }
    return live;
  }

  private static String checked(String text, int limit, ErrorClass errorClass) {
    if (text.length() > limit) {
      throw new MpiException(errorClass, "'" + text + "' has over " + limit + " characters");
    }
    return text;
  }
}
