package dev.cohort.contractor.execution;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.contractor.wire.Home;
import dev.cohort.launcher.host.Allotment;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * What a job's processes are told, in a file in the job's folder on the node that runs it.
 *
 * @param keeper the node that has its pool
 * @param allotment the JVM option that gives it its cores, or nothing
 * @param program what runs, with this node's paths
 * @param input the file that holds its input, or nothing
 * @param folder the job's folder
 */
public record Terms(
    String id,
    String keeper,
    String ssh,
    int processors,
    int workers,
    String allotment,
    Program program,
    List<String> arguments,
    String input,
    String folder) {
  /** The name of the file of the job's standard output. */
  public static final String OUT = "out";

  /** That of its standard error. */
  public static final String ERR = "err";

  /** That of its result. */
  public static final String RESULT = "result";

  private static final String FILE = "terms";
  private static final String PROPERTY = "cohort.contract";

  /** Returns the terms of a job whose program is in this host's depot, and makes its folder. */
  public static Terms of(Entry entry, Program program, Home home) throws IOException {
    Order order = entry.order();
    Depot depot = home.depot();
    Depot.Item input = order.work().input();
    for (Depot.Item item : order.work().items()) {
      if (depot.lacks(item)) {
        throw new IOException("its program is missing from " + depot.root());
      }
    }
    Path folder = Files.createDirectories(home.job(order.id()));
    int workers = order.work().threaded() ? 1 : order.needs().processors();
    Path sent = input == null ? null : depot.root().resolve(input.digest());
    Setup setup = sent == null ? Setup.usual(workers) : Setup.readFrom(sent, workers);
    if (!setup.equals(Setup.usual(setup.workers()))) {
      Files.write(folder.resolve(Setup.FILE), Codec.encode(setup.in(depot)));
    }
    return new Terms(
        order.id(),
        entry.keeper(),
        order.ssh(),
        order.needs().processors(),
        setup.workers(),
        "",
        program.in(depot),
        order.work().arguments(),
        sent == null ? "" : sent.resolve(Work.INPUT).toString(),
        folder.toString());
  }

  /** Returns the terms that a job's folder holds. */
  public static Terms readFrom(Path folder) throws IOException {
    return Codec.decode(Terms.class, Files.readAllBytes(folder.resolve(FILE)));
  }

  /** Returns the terms of the job to which this process belongs. */
  public static Terms ofThisProcess() throws IOException {
    String folder = System.getProperty(PROPERTY);
    if (folder == null) {
      throw new ContractorException("this program must be started with cohort submit");
    }
    return readFrom(Path.of(folder));
  }

  /** Returns them with the job's cores. */
  public Terms with(Allotment cores) {
    return new Terms(
        id, keeper, ssh, processors, workers, cores.option(), program, arguments, input, folder);
  }

  /** Returns a file in the job's folder. */
  public Path file(String name) {
    return Path.of(folder, name);
  }

  /** Writes a file in the job's folder, which gets its name once it is whole. */
  public void write(String name, byte[] bytes) throws IOException {
    Path draft = Files.write(Files.createTempFile(Path.of(folder), name, ".part"), bytes);
    Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Writes the terms themselves. */
  public void save() throws IOException {
    write(FILE, Codec.encode(this));
  }

  /** Returns the JVM option by which a process finds them. */
  String option() {
    return "-D" + PROPERTY + "=" + folder;
  }
}
