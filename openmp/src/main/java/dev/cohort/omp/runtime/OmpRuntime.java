package dev.cohort.omp.runtime;

import dev.cohort.omp.Schedule;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one class that translated code imports, so that no other name can clash with the user's. */
public final class OmpRuntime {
  public static final Reduction SUM = Reduction.SUM;
  public static final Reduction PRODUCT = Reduction.PRODUCT;
  public static final Reduction MIN = Reduction.MIN;
  public static final Reduction MAX = Reduction.MAX;
  public static final Reduction AND = Reduction.AND;
  public static final Reduction OR = Reduction.OR;
  public static final Reduction XOR = Reduction.XOR;
  public static final float INFINITY = Float.POSITIVE_INFINITY;

  public static final Schedule.Kind STATIC = Schedule.Kind.STATIC;
  public static final Schedule.Kind DYNAMIC = Schedule.Kind.DYNAMIC;
  public static final Schedule.Kind GUIDED = Schedule.Kind.GUIDED;
  public static final Schedule.Kind AUTO = Schedule.Kind.AUTO;

  /** A threadprivate field. Each thread has a cell of its own, an array of one element. */
  public static final class PerThread<C> extends ThreadLocal<C> {
    private final Supplier<C> initialiser;

    /** Runs the initialiser for this thread now, where the field's would have run. */
    public PerThread(Supplier<C> initialiser) {
      this(initialiser, true);
    }

    /** Runs the initialiser for this thread now, or else when it first uses the field. */
    public PerThread(Supplier<C> initialiser, boolean now) {
      this.initialiser = initialiser;
      if (now) {
        set(initialValue());
      }
    }

    /** Returns what makes a thread's cell. */
    public Supplier<C> initialiser() {
      return initialiser;
    }

    @Override
    protected C initialValue() {
      C cell = initialiser.get();
      Team.ofProcess.keeps(cell);
      return cell;
    }
  }

  /** Marks a field that a clause copies, for the translation of other modules. */
  @Target(ElementType.FIELD)
  public @interface Copied {}

  private OmpRuntime() {}

  /** Runs a region on so many threads, or the default number for 0, and returns its totals. */
  public static Partials parallel(int threads, Region region) {
    Member master = Member.current();
    Partials totals = master.parallel(threads, region);
    totals.storeArrays(master.nodes());
    return totals;
  }

  /** Checks the value of {@code num_threads}. */
  public static int threads(long count) {
    return Settings.requireTeamSize(count);
  }

  /** Returns the calling thread's member, for a directive that is outside its region's text. */
  public static Member member() {
    return Member.current();
  }

  /** Is {@link #member}, for a directive that the whole team meets. */
  public static Member sharer() {
    return Member.current().forSharing();
  }

  /** Begins a construct's copy of a field, which some kinds of use of the field would miss. */
  public static FieldCopy copying(
      @Nullable Object holder, String field, int conflicts, String construct) {
    Surroundings.expect();
    return new FieldCopy(holder, field, conflicts, construct);
  }

  /** Comes before a use of a field that some clause copies, and returns its holder. */
  public static <T extends @Nullable Object> T using(
      T holder, String field, int use, String where) {
    FieldCopy.check(holder, field, use, where);
    return holder;
  }

  /** Returns its second argument. */
  public static <T extends @Nullable Object> T then(@Nullable Object first, T second) {
    return second;
  }

  /** Has regions and tasks take a key's value from the thread that starts them. */
  public static <T> ScopedValue<T> handedOn(ScopedValue<T> key) {
    Surroundings.include(key);
    return key;
  }

  /** Stands in for a thread local, at a use that the name describes. */
  public static <T extends @Nullable Object> WatchedLocal<T> watched(
      ThreadLocal<T> variable, String name) {
    return new WatchedLocal<>(variable, name);
  }

  /** Tells the compiler that a region may have thrown a checked exception. */
  public static <E extends Throwable> void mayThrow() throws E {}

  /** Returns the iterations of a loop that goes up to a bound. */
  public static long countUp(long first, long bound, boolean inclusive, long step) {
    if (inclusive ? first > bound : first >= bound) {
      return 0;
    }
    if (step <= 0) {
      throw new IllegalArgumentException("the step of a shared loop leads away from its bound");
    }
    long span = bound - first - (inclusive ? 0 : 1);
    long steps = step == 1 ? span : Long.divideUnsigned(span, step);
    if (steps < 0 || steps == Long.MAX_VALUE) {
      throw new IllegalArgumentException("a shared loop has more iterations than a long counts");
    }
    return steps + 1;
  }

  /** Returns the iterations of a loop that goes up to a floating-point bound. */
  public static long countUp(long first, double bound, boolean inclusive, long step) {
    long whole = (long) (inclusive ? Math.floor(bound) : Math.ceil(bound));
    return Double.isNaN(bound) ? 0 : countUp(first, whole, inclusive, step);
  }

  /** Returns the iterations of a loop that goes down to a bound. */
  public static long countDown(long first, long bound, boolean inclusive, long step) {
    return countUp(~first, ~bound, inclusive, -step);
  }

  /** Returns the iterations of a loop that goes down to a floating-point bound. */
  public static long countDown(long first, double bound, boolean inclusive, long step) {
    return countUp(-first, -bound, inclusive, -step);
  }

  /** Returns the iterations of two collapsed loops. */
  public static long times(long outer, long inner) {
    return Math.multiplyExact(outer, inner);
  }

  /** Returns a list's elements in a list that is quick to index. */
  public static <T extends @Nullable Object> List<T> indexed(List<T> list) {
    return list instanceof RandomAccess ? list : new ArrayList<>(list);
  }

  /** Returns an array of one element. The compiler's empty array gives it its type. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T extends @Nullable Object> T[] cell(T value, T... none) {
    T[] cell = Arrays.copyOf(none, 1);
    cell[0] = value;
    return cell;
  }

  /** Returns a copy of an array and its rows. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Only null gives null.
  public static <A extends @Nullable Object> A copy(A array) {
    return (A) ArrayCopies.copy(array, Member.current().nodes());
  }

  /** Gives an array and its rows the elements of another. */
  public static void store(@Nullable Object target, @Nullable Object source) {
    if (target != null && source != null && target != source) {
      ArrayCopies.store(target, source, Member.current().nodes());
    }
  }

  /** Returns an array of another's shape, full of an operator's identity. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Only null gives null.
  public static <A extends @Nullable Object> A identity(Reduction operator, A array) {
    return (A) ArrayCopies.identity(operator, array, Member.current().nodes());
  }
}
