package mpi;

import dev.cohort.compat.Serial;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that are cached on a communicator, a datatype or a window. Each is a serial copy. */
final class Attributes {
  private static final int FIRST_OWN_KEY = MPI.WIN_DISP_UNIT + 1;
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_OWN_KEY);
  private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

  private final Map<Integer, Supplier<@Nullable Object>> values = new ConcurrentHashMap<>();

  static int createKey() {
    int key = NEXT_KEY.getAndIncrement();
    KEYS.add(key);
    return key;
  }

  static void freeKey(int key) throws MPIException {
    Guard.global().run(() -> KEYS.remove(own(key)));
  }

  void predefine(int key, Object value) {
    values.put(key, () -> value);
  }

  void set(int key, @Nullable Object value) {
    byte[] copy = Serial.write(value);
    values.put(own(key), () -> Serial.read(copy, null));
  }

  @Nullable Object get(int key) {
    Supplier<@Nullable Object> value = values.get(key);
    if (value == null && (key < 0 || key >= FIRST_OWN_KEY)) {
      var _ = own(key); // A key that has been freed lasts as long as its values.
    }
    return value == null ? null : value.get();
  }

  void delete(int key) {
    values.remove(own(key));
  }

  void copyFrom(Attributes other) {
    values.putAll(other.values);
  }

  private static int own(int key) {
    if (!KEYS.contains(key)) {
      throw new MpiException(ErrorClass.KEYVAL, key + " is not a key from createKeyval");
    }
    return key;
  }
}
