package dev.cohort.contractor.executive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The processes that a job leaves behind, which would share its cores with the next job. Their
 * parents are gone, so they are known by the executive's session and by a variable that they have
 * inherited. Only Linux shows those.
 */
final class Strays {
  private static final String VARIABLE = "COHORT_JOB_ID";
  private static final File PROC = new File("/proc");

  /** The place of the session among the fields that follow a process's name in its stat file. */
  private static final int SESSION = 4;

  private final String job;

  /** Reading about all of a machine's processes would cost a short job a twentieth of its time. */
  private final Set<String> older = processes();

  /** Is made before the job starts. */
  Strays(String job) {
    this.job = job;
  }

  /** Returns the job's variables, with the one that marks its processes. */
  Map<String, String> marked(Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(environment);
    all.put(VARIABLE, job);
    return all;
  }

  /** Kills them, once the job has ended. */
  void end() {
    String session = sessionOf("self");
    for (String pid : processes()) {
      if (!older.contains(pid) && sessionOf(pid).equals(session) && isMarked(pid)) {
        ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly);
      }
    }
  }

  private boolean isMarked(String pid) {
    return List.of(read(pid, "environ").split("\0", -1)).contains(VARIABLE + "=" + job);
  }

  private static Set<String> processes() {
    String[] pids = PROC.list((_, name) -> Character.isDigit(name.charAt(0)));
    return pids == null ? Set.of() : Set.copyOf(List.of(pids));
  }

  private static String sessionOf(String pid) {
    String stat = read(pid, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", SESSION + 2);
    return fields.length > SESSION ? fields[SESSION] : "";
  }

  private static String read(String pid, String file) {
    try (InputStream in = new FileInputStream(new File(PROC, pid + "/" + file))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException hasGone) {
      return "";
    }
  }
}
