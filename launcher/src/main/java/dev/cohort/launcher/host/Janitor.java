package dev.cohort.launcher.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A shell that removes a job's folder if the launcher is killed. The ranks would too, but none may
 * have started yet, or all may have exited.
 */
final class Janitor implements AutoCloseable {
  private static final String SHELL = "/bin/sh";

  /** Its input ends with the launcher. */
  private static final String SCRIPT = "trap '' INT TERM HUP; read -r line; rm -rf \"$0\"";

  private final @Nullable Process shell;

  Janitor(Path folder) throws IOException {
    shell =
        new File(SHELL).canExecute()
            ? new ProcessBuilder(SHELL, "-c", SCRIPT, folder.toString()).start()
            : null;
  }

  @Override
  public void close() {
    try {
      if (shell != null) {
        shell.destroyForcibly().waitFor();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
