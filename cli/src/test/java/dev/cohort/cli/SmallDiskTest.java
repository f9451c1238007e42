package dev.cohort.cli;

import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.DELETE_ON_CLOSE;
import static dev.cohort.mpi.MpiFile.Mode.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.MpiFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Writes files on file systems that refuse, mounted in a namespace of their own. */
@EnabledOnOs(OS.LINUX)
class SmallDiskTest extends CommandFixture {
  /** Root ignores permissions, until it gives up its capabilities. */
  private static final String MOUNTS =
      """
      export LC_ALL=C && mkdir -p small frozen locked && mount -t tmpfs -o size=1m tmpfs small &&
      mount -t tmpfs -o ro tmpfs frozen && mount -t tmpfs -o mode=555 tmpfs locked &&
      exec setpriv --bounding-set=-all --inh-caps=-all "$@"
      """;

  static final class Refused {
    static void main() {
      Mpi.run(
          world -> {
            for (String folder : List.of("frozen", "locked")) {
              report(() -> MpiFile.open(world, Path.of(folder, "out"), CREATE, WRITE_ONLY));
            }
            var file =
                MpiFile.open(world, Path.of("small/out"), CREATE, WRITE_ONLY, DELETE_ON_CLOSE);
            file.setView(8L * world.rank(), Datatype.LONG, Datatype.LONG.resized(0, 24));
            Buf<long[]> data = Buf.of(new long[200_000]);
            report(() -> file.writeAll(data));
            file.setSize(0);
            file.setSize(2 << 20);
            report(() -> file.preallocate(2 << 20));
            file.setSize(0);
            file.at(0).writeAll(data.slice(0, 1000));
            IO.println("then " + file.size() + " bytes");
            file.close();
          });
    }

    private static void report(Runnable call) {
      try {
        call.run();
      } catch (MpiException e) {
        IO.println(e.errorClass() + " " + String.valueOf(e.getMessage()).split(", on rank", -1)[0]);
      }
    }
  }

  private Run confined(List<String> command) throws IOException {
    var prefix = Stream.of("unshare", "-Urm", "sh", "-c", MOUNTS, "sh");
    return start(Stream.concat(prefix, command.stream()).toList()).reading();
  }

  @Test
  void eachRefusalNamesTheFileOnEveryRank() throws Exception {
    assumeTrue(confined(List.of("true")).status() == 0, "this user cannot make namespaces");
    Run run = confined(launchCommand(3, Refused.class));
    assertThat(run.status()).as(run.err()).isZero();
    var onEachRank =
        Stream.of(
            "READ_ONLY open: frozen/out: Read-only file system",
            "ACCESS open: locked/out: permission denied",
            "NO_SPACE writeAll: small/out: No space left on device",
            "NO_SPACE preallocate: small/out: No space left on device",
            "then 24000 bytes");
    assertThat(run.out().lines())
        .containsExactlyInAnyOrderElementsOf(
            onEachRank.flatMap(line -> Stream.of(line, line, line)).toList());
  }
}
