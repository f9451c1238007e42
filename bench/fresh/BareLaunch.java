/** The floor of a launch: a JVM starts a command twice, and waits. With none, it does nothing. */
public final class BareLaunch {
  public static void main(String[] command) throws Exception {
    if (command.length > 0) {
      Process first = new ProcessBuilder(command).start();
      Process second = new ProcessBuilder(command).start();
      System.exit(first.waitFor() | second.waitFor());
    }
  }
}
