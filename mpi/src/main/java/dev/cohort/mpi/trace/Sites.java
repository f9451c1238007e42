package dev.cohort.mpi.trace;

import dev.cohort.mpi.diagnosis.CallSite;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the site of the calling thread's call. */
public final class Sites {
  private static final StackWalker STACK =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 16);

  /** Whose a class is. Windows and files have calls with the same names as others. */
  private enum Owner {
    USER,
    LIBRARY,
    WINDOW,
    FILE
  }

  private static final ClassValue<Owner> OWNERS =
      new ClassValue<>() {
        @Override
        protected Owner computeValue(Class<?> type) {
          String name = type.getName();
          if (name.matches("dev\\.cohort\\.mpi\\.(Window|Accessing).*")) {
            return Owner.WINDOW;
          }
          if (name.matches("dev\\.cohort\\.mpi\\.(MpiFile|FileAccess).*")) {
            return Owner.FILE;
          }
          return CallSite.isUsers(name) ? Owner.USER : Owner.LIBRARY;
        }
      };

  private record Position(String call, String method, String descriptor, int bytecode) {}

  /** A line's number is slow to find. These go with their classes. */
  private static final ClassValue<Map<Position, Site>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<Position, Site> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Sites() {}

  /** Returns the site of a call, which has an activity unless it is on a window or a file. */
  public static Site find(String call, Activity activity) {
    return STACK.walk(frames -> find(call, activity, frames.iterator()));
  }

  private static Site find(String call, Activity activity, Iterator<StackFrame> frames) {
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      Owner owner = OWNERS.get(frame.getDeclaringClass());
      if (owner == Owner.USER) {
        return at(frame, call, activity);
      }
      if (owner != Owner.LIBRARY) {
        activity = owner == Owner.WINDOW ? Activity.WINDOW : Activity.FILE;
      }
    }
    return new Site(call, activity, "", "");
  }

  private static Site at(StackFrame frame, String call, Activity activity) {
    String method = frame.getMethodName();
    var position = new Position(call, method, frame.getDescriptor(), frame.getByteCodeIndex());
    return KNOWN
        .get(frame.getDeclaringClass())
        .computeIfAbsent(
            position,
            _ -> {
              String file = frame.getFileName();
              int line = frame.getLineNumber();
              String place =
                  (file == null ? frame.getClassName() : file) + (line < 0 ? "" : ":" + line);
              // A lambda goes by the method that it is written in.
              String written = method.replaceFirst("^lambda\\$(.+)\\$\\d+$", "$1");
              return new Site(call, activity, place, frame.getClassName() + "." + written);
            });
  }
}
