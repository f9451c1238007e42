package dev.cohort.launcher.remote;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its stand-in for ssh needs a POSIX shell")
class ConnectionTest {
  @ParameterizedTest
  @CsvSource({"exec cat, has a terminal", "exec sh </dev/null, ssh -n"})
  void anSshThatEchoesOrPassesNoInputIsExplained(String ssh, String cause) throws IOException {
    Connection connection = new Connection(new ProcessBuilder("sh", "-c", ssh));
    try {
      assertThatIOException()
          .isThrownBy(() -> connection.start(Agent.class, Map.of(), Duration.ofSeconds(20)))
          .withMessageContaining(cause);
    } finally {
      connection.close(false);
    }
  }
}
