import java.util.*;
import java.util.function.*;

/** What reaches a region's code other than through its text, and stays as in a serial run. */
class Surroundings {
  static final ScopedValue<Integer> SCALE = ScopedValue.newInstance();
  static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[1]);
  static final ThreadLocal<int[]> LAZY = new ThreadLocal<>();
  static final ThreadLocal<Integer> CURRENT = new ThreadLocal<>();
  static final ThreadLocal<String> NAME = ThreadLocal.withInitial(() -> "name");
  static final ThreadLocal<int[]> DECLARED = ThreadLocal.withInitial(() -> new int[1]);
  //omp threadprivate(DECLARED)

  static byte small, unwatched;
  long own;
  final int[] row = new int[3];

  static Object scopedValuesReachAllThreadsAndTasks() {
    int[] a = new int[9], b = new int[9];
    ScopedValue.where(SCALE, 3).run(() -> {
      //omp parallel for
      for (int i = 0; i < 9; i++) {
        a[i] = i * SCALE.orElse(-1);
        int at = i;
        ScopedValue.where(SCALE, i).run(() -> {
          //omp task
          b[at] = SCALE.get();
        });
      }
    });
    //omp parallel for
    for (int i = 0; i < 9; i++) a[i] += SCALE.isBound() ? 100 : 0;
    return new Object[] {a, b};
  }

  static Object threadLocalsThatCarryNothingInOrOut() {
    int[] a = new int[9];
    CURRENT.set(NAME.get().length() + DECLARED.get().length);
    for (int round = 0; round < 2; round++) {
      //omp parallel for
      for (int i = 0; i < 9; i++) {
        if (LAZY.get() == null) LAZY.set(new int[1]);
        BiConsumer<ThreadLocal<Integer>, Integer> setter = ThreadLocal::set;
        setter.accept(CURRENT, i);
        Supplier<Integer> getter = CURRENT::get;
        SCRATCH.get()[0] = LAZY.get()[0] = DECLARED.get()[0] = getter.get();
        a[i] += SCRATCH.get()[0] + LAZY.get()[0] + DECLARED.get()[0] + NAME.get().length();
        CURRENT.remove();
      }
    }
    CURRENT.set(7);
    return new Object[] {a, CURRENT.get(), NAME.get()};
  }

  static Object copiedFieldsKeepTheirOtherUses() {
    return new Surroundings().copy(new Surroundings());
  }

  Object copy(Surroundings other) {
    long[] a = new long[9];
    LongSupplier ofOther = () -> other.own;
    IntSupplier length = () -> row.length;
    other.own = own = 5;
    small = 1;
    //omp parallel for lastprivate(own, small) firstprivate(row)
    for (int i = 0; i < 9; i++) {
      own = row[0] = small = (byte) i;
      a[i] = own + row[0] + ofOther.getAsLong() + length.getAsInt();
    }
    Runnable step = () -> small++;
    step.run();
    for (this.own += 2; own < 12; own++) unwatched = small += 2;
    return Arrays.toString(a) + own + small + unwatched + ((own = 1000) == (other.own = 1000));
  }
}
