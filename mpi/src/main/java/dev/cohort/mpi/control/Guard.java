package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.os.Libc;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A shell that outlives a rank of Slurm or Hydra by a moment. If the rank goes without a farewell,
 * as a killed one does, the shell aborts the job, which those launchers would leave waiting, and
 * removes the job's folder.
 */
final class Guard {
  /**
   * It leaves the rank's process group, and keeps none of the program's files open. Slurm, which
   * sets PMI_JOBID, names killed ranks itself, and would relay the word of those that it kills too.
   */
  private static final String SCRIPT =
      """
      set -m
      {
        trap "" INT TERM HUP PIPE
        for fd in /proc/self/fd/*; do
          case ${fd##*/} in 0 | 2 | "$PMI_FD" | *[!0-9]*) ;; *) eval "exec ${fd##*/}>&-" ;; esac
        done
        folder= state=
        while IFS= read -r line; do
          case $line in /*) folder=$line ;; finished) exit ;; *) state=$line ;; esac
        done
        case $state,$PMI_JOBID in
          exiting,*) deed="exited early, before the end of Mpi.run or of a session, or without MPI.Finalize" ;;
          ,) deed="was killed, or halted" ;;
          *) deed= ;;
        esac
        [ -z "$deed" ] || echo "cohort: rank $PMI_RANK $deed" >&2
        [ "$state" = aborted ] || echo "cmd=abort exitcode=1" 2>/dev/null >&"$PMI_FD"
        [ -z "$folder" ] || rm -rf "$folder" 2>/dev/null
      } &
      """;

  private final int input;

  Guard() throws IOException {
    input = Libc.pipeTo("command -v bash >/dev/null && exec bash -c '" + SCRIPT + "'");
  }

  void removesAfterDeath(Path folder) {
    if (!folder.toString().contains("\n")) {
      say(folder.toString());
    }
  }

  /** The process has chosen to exit while MPI is in use, and may yet finish. */
  void exiting() {
    say("exiting");
  }

  void aborted() {
    say("aborted");
  }

  void finished() {
    say("finished");
  }

  private void say(String line) {
    try {
      Libc.write(input, (line + "\n").getBytes(UTF_8));
    } catch (IOException ignored) {
      // With no bash on this host, or after the launcher's SIGKILL, the rank runs unguarded.
    }
  }
}
