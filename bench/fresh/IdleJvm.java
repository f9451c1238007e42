import java.nio.file.Files;
import java.nio.file.Path;

/** Sleeps, and prints its resident memory in MB. */
public final class IdleJvm {
  /** Long enough for what a rank puts off until after its start, and for the launcher's survey. */
  static final long MILLIS = 1500;

  public static void main(String[] args) throws Exception {
    Thread.sleep(MILLIS);
    printMemory();
  }

  static void printMemory() throws Exception {
    String status = Files.readString(Path.of("/proc/self/status"));
    int field = status.indexOf("VmRSS:") + "VmRSS:".length();
    long kibibytes = Long.parseLong(status.substring(field, status.indexOf("kB", field)).strip());
    IO.println(kibibytes * 1024 / 1e6);
  }
}
