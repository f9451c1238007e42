/** The shortest job: it prints the millisecond in which it runs. */
final class Stamp {
  void main() {
    IO.println(System.currentTimeMillis());
  }
}
