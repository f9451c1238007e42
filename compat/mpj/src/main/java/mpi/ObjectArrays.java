package mpi;

import dev.cohort.compat.Views;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.ObjectInputFilter;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Data of {@code MPI.OBJECT}, which travels as one array of the objects that a call names. */
final class ObjectArrays {
  private static final ScopedValue<Boolean> RECEIVING = ScopedValue.newInstance();

  /** MPJ Express admits any class. Cohort's own calls on a communicator keep their limits. */
  private static final ObjectInputFilter ANY_CLASS =
      _ ->
          RECEIVING.isBound()
              ? ObjectInputFilter.Status.ALLOWED
              : ObjectInputFilter.Status.UNDECIDED;

  /** The elements of an array that a call receives into. */
  static final class Target {
    private final @Nullable Object[] array;
    private final int[] places;

    private Target(@Nullable Object[] array, int[] places) {
      this.array = array;
      this.places = places;
    }

    /** Returns how many objects there were. */
    int store(@Nullable Object @Nullable [] objects) {
      if (objects == null) {
        return 0;
      }
      if (objects.length > places.length) {
        throw new MpiException(
            ErrorClass.TRUNCATE,
            objects.length + " objects do not fit a buffer of " + places.length);
      }
      try {
        for (int i = 0; i < objects.length; i++) {
          array[places[i]] = objects[i];
        }
      } catch (ArrayStoreException e) {
        String why = "a " + e.getMessage() + " cannot be received into a ";
        throw new MpiException(ErrorClass.TYPE, why + array.getClass().getTypeName(), e);
      }
      return objects.length;
    }
  }

  private ObjectArrays() {}

  /** Prepares a communicator for {@link #admitting}, unless it has a filter of the user's. */
  static void prepare(dev.cohort.mpi.Comm comm) {
    if (comm.objectFilter().isEmpty()) {
      comm.objectFilter(ANY_CLASS);
    }
  }

  /** Makes a call of Cohort's that deserializes. */
  static <T extends @Nullable Object> T admitting(Supplier<T> call) {
    return ScopedValue.where(RECEIVING, true).call(call::get);
  }

  /** Returns the objects that a call names, in an array of the buffer's type. */
  static @Nullable Object[] take(@Nullable Object buf, int offset, int count, Datatype type) {
    @Nullable Object[] array = array(buf);
    int[] places = places(array, offset, count, type);
    @Nullable Object[] objects = like(array, places.length);
    for (int i = 0; i < places.length; i++) {
      objects[i] = array[places[i]];
    }
    return objects;
  }

  /** Checks where a call says to store objects. Do this before any message is taken. */
  static Target target(@Nullable Object buf, int offset, int count, Datatype type) {
    @Nullable Object[] array = array(buf);
    int[] places = places(array, offset, count, type);
    if (!ascend(places) && !ascend(Arrays.stream(places).sorted().toArray())) {
      throw new MpiException(
          ErrorClass.BUFFER, "the buffer that receives names some of its elements twice");
    }
    return new Target(array, places);
  }

  private static boolean ascend(int[] places) {
    for (int i = 1; i < places.length; i++) {
      if (places[i] <= places[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Returns an empty array of another's type. */
  static @Nullable Object[] like(@Nullable Object[] array, int length) {
    return (Object[]) Array.newInstance(array.getClass().getComponentType(), length);
  }

  private static @Nullable Object[] array(@Nullable Object buf) {
    return switch (buf) {
      case null -> new Object[0];
      case Object[] array -> array;
      default ->
          throw new MpiException(
              ErrorClass.BUFFER,
              "MPI.OBJECT needs an array of objects, not a " + buf.getClass().getTypeName());
    };
  }

  /** Returns the indices that a call names, by laying the type over an array of indices. */
  private static int[] places(@Nullable Object[] array, int offset, int count, Datatype type) {
    var all = type.core.contiguous(count);
    long low = offset + all.trueLowerBound() / type.unit;
    long high = low + all.trueExtent() / type.unit;
    if (all.size() > 0 && (low < 0 || high > array.length)) {
      throw new MpiException(
          ErrorClass.BUFFER,
          "offset %d and count %d do not fit %d objects".formatted(offset, count, array.length));
    }
    int[] indices = IntStream.range((int) low, (int) high).toArray();
    int[] places = new int[(int) (all.size() / type.unit)];
    Buf.of(places).unpack(Views.packed(type.view(indices, offset - low, count)), 0);
    return places;
  }
}
