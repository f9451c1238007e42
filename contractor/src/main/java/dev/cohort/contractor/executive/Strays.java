package dev.cohort.contractor.executive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The processes that a job leaves behind, which would share its cores with the next job. Their
 * parents are gone, so they are known by the executive's session and by a variable that they have
 * inherited. Only Linux shows those.
 */
final class Strays {
  private static final String VARIABLE = "COHORT_JOB_ID";

  /** The place of the session among the fields that follow a process's name in its stat file. */
  private static final int SESSION = 4;

  private Strays() {}

  /** Returns a job's variables, with the one that marks its processes. */
  static Map<String, String> marked(Map<String, String> environment, String job) {
    Map<String, String> all = new HashMap<>(environment);
    all.put(VARIABLE, job);
    return all;
  }

  /** Kills those of a job that has ended. */
  static void end(String job) {
    String session = sessionOf(ProcessHandle.current());
    if (!session.isEmpty()) {
      ProcessHandle.allProcesses()
          .filter(process -> sessionOf(process).equals(session) && isMarked(process, job))
          .forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static boolean isMarked(ProcessHandle process, String job) {
    return List.of(read(process, "environ").split("\0", -1)).contains(VARIABLE + "=" + job);
  }

  private static String sessionOf(ProcessHandle process) {
    String stat = read(process, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", SESSION + 2);
    return fields.length > SESSION ? fields[SESSION] : "";
  }

  /** A cancelled job's thread may be interrupted, which would close a channel. */
  private static String read(ProcessHandle process, String file) {
    try (InputStream in = new FileInputStream("/proc/" + process.pid() + "/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException hasGone) {
      return "";
    }
  }
}
