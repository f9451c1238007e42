package dev.cohort.contractor.execution;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.wire.Request;
import org.junit.jupiter.api.Test;

class ServicesTest {
  @Test
  void aFailureNamesTheServiceAndItsLine() {
    RuntimeException failure = new IllegalStateException("no data");
    failure.setStackTrace(
        new StackTraceElement[] {
          new StackTraceElement("java.util.Optional", "orElseThrow", "Optional.java", 1),
          new StackTraceElement("Front", "next", "Front.java", 7)
        });
    Services services = new Services();
    services.offer(
        "next",
        _ -> {
          throw failure;
        });
    assertThatThrownBy(() -> services.serve(new Request.Service("next", new byte[0])))
        .isInstanceOf(ContractorException.class)
        .hasMessage(
            "the coordinator's service 'next' failed at Front.next(Front.java:7): " + failure);
  }
}
