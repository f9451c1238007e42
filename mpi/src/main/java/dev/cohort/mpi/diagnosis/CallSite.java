package dev.cohort.mpi.diagnosis;

import java.util.regex.Pattern;

/**
 * Where a thread is in the user's code.
 *
 * @param call the library's method that it has called there, or empty
 * @param place its file and line, or empty if the thread has no frame of the user's
 */
public record CallSite(String call, String place) {
  /** A facade's own packages only, since programs for it often lie in packages below those. */
  private static final Pattern LIBRARY =
      Pattern.compile("dev\\.cohort\\.(mpi|compat)\\..*|(mpi|mpjbuf|mpjdev)\\.[^.]*");

  private static final Pattern JDK = Pattern.compile("(java|jdk|sun|com\\.sun)\\..*");

  /** Returns whether a class is neither the JDK's, nor Cohort's, nor a facade's. */
  public static boolean isUsers(String className) {
    return !isIn(LIBRARY, className) && !isIn(JDK, className);
  }

  static CallSite of(StackTraceElement[] stack) {
    String call = "";
    for (int i = outsideInterceptors(stack); i < stack.length; i++) {
      StackTraceElement frame = stack[i];
      if (isUsers(frame.getClassName())) {
        String file = frame.getFileName() == null ? frame.getClassName() : frame.getFileName();
        return new CallSite(
            call, frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file);
      }
      if (isIn(LIBRARY, frame.getClassName())) {
        call = frame.getMethodName();
      }
    }
    return new CallSite("", "");
  }

  /** An interceptor is the user's code too, but it is not what made the call. */
  private static int outsideInterceptors(StackTraceElement[] stack) {
    for (int i = stack.length - 1; i > 0; i--) {
      if (stack[i].getClassName().equals("dev.cohort.mpi.Interception")) {
        return i;
      }
    }
    return 0;
  }

  private static boolean isIn(Pattern packages, String className) {
    return packages.matcher(className).matches();
  }

  /** Returns the end of a line about the thread. */
  String suffix() {
    return place.isEmpty() ? "" : ", at " + place;
  }
}
