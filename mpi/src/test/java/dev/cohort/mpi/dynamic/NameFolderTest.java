package dev.cohort.mpi.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.cohort.mpi.control.JobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class NameFolderTest {
  @Test
  void aFolderOfAnotherOwnerIsRefusedAndAnInterruptStaysSet() throws IOException {
    String nobody = UUID.randomUUID().toString();
    Thread.currentThread().interrupt();
    try {
      assertThatIOException()
          .isThrownBy(() -> NameFolder.enter(() -> nobody).close())
          .withMessageContaining("not a private folder of yours");
      assertThat(Thread.interrupted()).isTrue();
    } finally {
      Files.delete(JobFolder.pathFor("cohort-names-" + nobody));
    }
  }
}
