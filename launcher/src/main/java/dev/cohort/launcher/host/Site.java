package dev.cohort.launcher.host;

import java.util.concurrent.Future;

/** A host as its job sees it. Whatever goes wrong there comes back through {@link Reports}. */
public interface Site extends Orders {
  /** Returns how many cores the job may use there. It never completes if the host is lost. */
  Future<Integer> cores();

  /** Returns what tells this host from others. It never completes if the host is lost. */
  Future<Whereabouts> whereabouts();

  /** Has the host start its ranks. It does not wait. */
  void start(HostPlan plan);

  /**
   * Waits, after {@link #end}, until the host has cleaned up or is lost. It outlasts interrupts.
   */
  void awaitEnd();
}
