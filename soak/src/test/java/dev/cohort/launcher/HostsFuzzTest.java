package dev.cohort.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class HostsFuzzTest {
  static Stream<byte[]> corpus() {
    return Stream.of(
            "a:4,b,me@[::1]:2",
            "a slots=4 max_slots=8 # first\nb cpu=auto user=me port=22\n^c\nc\n",
            "/* old\n */ a:2 ifhn=a-ib\r\na 3 // again\r\nfe80::1%eth0\r\n",
            "-oProxyCommand=x slots=1")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("corpus")
  @FuzzTest
  void textIsRefusedOrNamesHostsThatAreSafeInACommand(byte[] input) {
    String text = new String(input, UTF_8);
    check(() -> Hosts.read(text, 1, "the file"));
    check(() -> Hosts.parse(text));
  }

  private static void check(Supplier<List<Host>> parser) {
    List<Host> hosts;
    try {
      hosts = parser.get();
    } catch (LaunchException refused) {
      return;
    }
    assertThat(hosts).isNotEmpty().extracting(Host::key).doesNotHaveDuplicates();
    for (Host host : hosts) {
      assertThat(host.login()).matches("[\\w.:][\\w.:@%$\\\\-]*");
      assertThat(host.slots()).isLessThanOrEqualTo(host.maxSlots());
    }
  }
}
