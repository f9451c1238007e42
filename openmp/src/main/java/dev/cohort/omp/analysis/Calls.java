package dev.cohort.omp.analysis;

import com.sun.source.tree.MethodInvocationTree;
import dev.cohort.omp.Omp;
import dev.cohort.omp.OmpLock;
import dev.cohort.omp.OmpNestLock;
import dev.cohort.omp.source.Source;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Recognises the library calls that matter to the translator. */
public final class Calls {
  private static final List<Class<?>> LOCKS =
      List.of(OmpLock.class, OmpNestLock.class, Lock.class, Semaphore.class);

  private Calls() {}

  /** Tells whether a call is to a class's method whose name matches a pattern. */
  public static boolean is(Source source, MethodInvocationTree call, Class<?> owner, String names) {
    Element method = source.element(call.getMethodSelect());
    return method != null
        && method.getSimpleName().toString().matches(names)
        && method.getEnclosingElement() instanceof TypeElement type
        && source.isA(type.asType(), owner);
  }

  /** Tells whether a call returns the thread's number. */
  public static boolean isThreadNumber(Source source, MethodInvocationTree call) {
    return is(source, call, Omp.class, "get(Ancestor)?ThreadNum");
  }

  /** Returns 1 for a call that takes a lock or tries to, -1 for one that frees it, or else 0. */
  public static int locksTaken(Source source, MethodInvocationTree call) {
    for (Class<?> lock : LOCKS) {
      if (is(source, call, lock, "set|test|lock.*|acquire.*|try.*")) {
        return 1;
      }
      if (is(source, call, lock, "unset|unlock|release")) {
        return -1;
      }
    }
    return 0;
  }
}
