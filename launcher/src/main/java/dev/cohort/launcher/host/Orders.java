package dev.cohort.launcher.host;

import java.util.Map;

/** What a job tells a host while it runs. No call waits, so any may cross a network. */
public interface Orders {
  /** All ranks of the job are at a barrier, and have published these values since the last. */
  void release(Map<String, String> published);

  /** The job is over. Unless it has succeeded, the ranks and what they started must be ended. */
  void end(boolean succeeded);

  /** Each rank that has started is to say what it is doing. */
  void survey(int number, boolean detailed);

  /** Whoever has asked to inspect the job is to be shown this. */
  void show(String picture);
}
