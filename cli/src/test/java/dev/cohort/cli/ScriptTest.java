package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.contractor.Client;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.Launcher;
import dev.cohort.mpi.Mpi;
import dev.cohort.omp.Omp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.sqlite.JDBC;
import org.tomlj.Toml;
import picocli.CommandLine;

/** The {@code cohort} script, in a small checkout whose Maven only hands out finished jars. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the script needs a POSIX shell")
class ScriptTest extends CommandFixture {
  private static final String CHECKOUT = "my checkout/";

  @BeforeEach
  void makeCheckout() throws Exception {
    write(CHECKOUT + "pom.xml", "");
    write(CHECKOUT + "cli/pom.xml", "");
    write(CHECKOUT + "cli/src/main/A.java", "");
    write(CHECKOUT + "compat/mpj/pom.xml", "");
    write(CHECKOUT + "compat/mpj/src/main/B.java", "");
    Path project = Path.of("..").toAbsolutePath();
    shell("cp -R \"$1/cohort\" \"$1/scripts\" 'my checkout'", project.toString()).quietLines();
    script(
        "bin/mvn",
        """
        echo built >>../builds
        [ ! -e ../broken ] || { echo 'no such symbol'; exit 1; }
        mkdir -p cli/target && cp -R ../jars/* cli/target
        """);
  }

  @Test
  void itBuildsOnceAndAgainAfterEachChange() throws Exception {
    useStandInJdk();
    Run other = shell("'my checkout/cohort' one");
    Run linked = shell("ln -s '../my checkout/cohort' bin/linked && cd / && linked two");
    assertThat(List.of(other.status(), linked.status())).containsOnly(0);
    assertThat(other.out() + linked.out()).isEqualTo("one\ntwo\n");
    assertThat(shell("'my checkout/cohort' three").quietLines()).containsExactly("three");
    assertThat(builds()).isEqualTo(1);

    // A lock that a killed build has left does not stop the next.
    String change = "cd 'my checkout' && sleep 0.05 && ln -s $$ target/command/lock && rm ";
    shell(change + "cli/src/main/A.java").quietLines();
    assertThat(shell("'my checkout/cohort' four").status()).isZero();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildIsShownAndTriedAgain() throws Exception {
    useStandInJdk();
    Path broken = write("broken", "");
    Run run = shell("'my checkout/cohort' one");
    assertThat(run.failure(1)).contains("no such symbol", "the build failed");
    assertThat(run.out()).isEmpty();
    Files.delete(broken);
    assertThat(shell("'my checkout/cohort' one").status()).isZero();
  }

  @Tag("slow")
  @Test
  void anyScriptSurvivesWithoutALocale() throws Exception {
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    pack(Cohort.class, "cohort-cli-1.jar");
    pack(Launcher.class, "lib/cohort-launcher-1.jar");
    pack(Mpi.class, "lib/cohort-mpi-1.jar");
    pack(CommandLine.class, "lib/picocli-1.jar");
    pack(Omp.class, "lib/cohort-openmp-1.jar");
    pack(Client.class, "lib/cohort-contractor-1.jar");
    pack(JDBC.class, "lib/executive/sqlite-1.jar");
    pack(Toml.class, "lib/executive/tomlj-1.jar");
    // The names are in a file, since this JVM's own locale may be unable to pass them.
    write(
        "try.sh",
        """
        mv 'my checkout' 'κώδικας 1' && mkdir 'мои файлы' && cd 'мои файлы'
        echo 'void main(String[] a) { IO.println(a[0] + " 界 " + a[0].length()); }' >'Größe.java'
        unset LC_ALL LC_CTYPE
        LANG=C '../κώδικας 1/cohort' run -n 2 "$PWD/Größe.java" '世 é' 2>errors
        LANG=xx_XX.UTF-8 '../κώδικας 1/cohort' run -n 1 Größe.java 'ü'
        cat errors
        cd '../κώδικας 1/target/command' && echo *.aot
        """);
    assertThat(shell("sh try.sh").quietLines())
        .containsExactly(
            "世 é 界 3",
            "世 é 界 3",
            "ü 界 1",
            "cohort: building",
            "full.aot plain.aot rank.aot submit.aot");
  }

  /** Its java prints its last argument. */
  private void useStandInJdk() throws IOException {
    write("jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
    script("jdk/bin/javac", "");
    script("jdk/bin/java", "for word; do :; done; echo \"$word\"");
    write("jars/cohort-cli-1.jar", "");
    write("jars/lib/picocli-1.jar", "");
    write("jars/lib/executive/sqlite-1.jar", "");
    environment.put("JAVA_HOME", work.resolve("jdk").toString());
  }

  private void pack(Class<?> member, String name) throws IOException {
    Path from = Path.of(JavaCommand.entryOf(member));
    Path jar = work.resolve("jars").resolve(name);
    Files.createDirectories(jar.getParent());
    if (Files.isDirectory(from)) {
      TestedCommand.pack(from, jar);
    } else {
      Files.copy(from, jar);
    }
  }

  private Run shell(String line, String... arguments) throws IOException {
    return start(join(List.of("sh", "-c", line, "sh"), arguments)).reading();
  }

  private int builds() throws IOException {
    return Files.readAllLines(work.resolve("builds")).size();
  }
}
