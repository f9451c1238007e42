import java.util.*;

/** Free of races, but a team would not get the serial result. A comment has each message. */
class Hidden {
  static final ThreadLocal<Integer> SETTING = ThreadLocal.withInitial(() -> 0);
  static final ThreadLocal<int[]> TOTAL = ThreadLocal.withInitial(() -> new int[1]);
  static int shared;
  static int[] sums = new int[4];
  static int[] a = new int[4];
  int own;
  int[] row = new int[1];

  int hook() {
    return 0;
  }

  public String toString() {
    return "" + row[0];
  }

  // the omp parallel for of Hidden.java:23 has its own copy of Hidden.shared, but Elsewhere.java:3
  static Object otherFile() {
    //omp parallel for private(shared)
    for (int i = 0; i < 4; i++) {
      shared = i;
      a[i] = Elsewhere.read();
    }
    return a;
  }

  // copy of Hidden.shared, but Elsewhere.java:3
  static Object counterInATaskThatCatches() {
    //omp parallel for
    for (shared = 0; shared < 4; shared++) {
      //omp task
      try { Elsewhere.read(); } catch (Throwable e) {}
    }
    return a;
  }

  // copy of Hidden.sums, but Elsewhere.java:7
  static Object reduction() {
    //omp parallel for reduction(+:sums)
    for (int i = 0; i < 4; i++) {
      sums[i] += i;
      a[i] = Elsewhere.sumOf(i);
    }
    return a;
  }

  // copy of Hidden.own, but Elsewhere.java:16
  static Object override() {
    return new Elsewhere.Override().fill(new Hidden());
  }

  // copy of Hidden.own, but Hidden.java
  static Object alias() {
    Hidden hidden = new Hidden();
    return hidden.fill(hidden);
  }

  Object fill(Hidden other) {
    //omp for lastprivate(own)
    for (int i = 0; i < 4; i++) {
      own = i;
      a[i] = hook() + other.own;
    }
    return a;
  }

  // copy of Hidden.row, but Hidden.java:18
  static Object callback() {
    return new Hidden().describe();
  }

  Object describe() {
    //omp parallel for firstprivate(row)
    for (int i = 0; i < 4; i++) {
      Arrays.fill(row, i);
      a[i] = ("" + this).length();
    }
    return a;
  }

  // the ThreadLocal SETTING at Elsewhere.java:11 is read in a region
  static Object threadLocalSetBefore() {
    SETTING.set(5);
    //omp parallel for
    for (int i = 0; i < 4; i++) a[i] = Elsewhere.setting();
    return a;
  }

  // the ThreadLocal SETTING at Elsewhere.java:11 is read in a region
  static Object threadLocalSetBySingle() {
    //omp parallel
    {
      //omp single
      SETTING.set(5);
      //omp for
      for (int i = 0; i < 4; i++) a[i] = Elsewhere.setting();
    }
    return a;
  }

  // the ThreadLocal TOTAL at Hidden.java
  static Object threadLocalChangedBefore() {
    TOTAL.get()[0] = 5;
    //omp parallel for
    for (int i = 0; i < 4; i++) a[i] = TOTAL.get()[0];
    return a;
  }

  // is read after a region has used it
  static Object threadLocalReadAfter() {
    //omp parallel for
    for (int i = 0; i < 4; i++) TOTAL.get()[0] += i;
    return TOTAL.get();
  }
}
