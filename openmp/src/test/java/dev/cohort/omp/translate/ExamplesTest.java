package dev.cohort.omp.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.omp.Omp;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void printWhatTheyDoSerially(@TempDir Path folder) throws Exception {
    List<Path> files = SourceTree.sourcesIn(Path.of("../examples/omp"));
    Programs serial = Programs.serial(files, folder.resolve("serial"));
    Programs parallel = Programs.translated(files, Translator.Mode.RUN, folder.resolve("parallel"));
    Omp.setNumThreads(3);
    for (String name : serial.classes()) {
      assertThat(output(parallel, name)).isNotBlank().isEqualTo(output(serial, name));
    }
  }

  private static String output(Programs programs, String name) throws Exception {
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Object arguments = new String[] {"20", "10"};
      programs.loader().loadClass(name).getMethod("main", String[].class).invoke(null, arguments);
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8);
  }
}
