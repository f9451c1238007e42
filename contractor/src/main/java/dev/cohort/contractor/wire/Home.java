package dev.cohort.contractor.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.program.Header;
import dev.cohort.launcher.remote.Depot;
import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.control.JobFolder;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * Where a user's executives keep their state. Hosts may share it, so each has a private folder.
 *
 * @param root the folder of all hosts
 * @param isChosen whether the user has named it, so that other nodes should use it too
 */
public record Home(Path root, boolean isChosen) {
  /** The variable that names it. */
  public static final String VARIABLE = "COHORT_HOME";

  private static final String HOST = HostName.get();

  /** A socket's whole path must fit in 104 bytes on macOS, and 108 on Linux. */
  private static final int LONGEST_SOCKET_PATH = 100;

  /** Returns the one that this process's environment names, or else the conventional one. */
  public static Home fromEnvironment() {
    String chosen = variable(VARIABLE, "");
    if (!chosen.isEmpty()) {
      return at(Path.of(chosen));
    }

    String state = variable("XDG_STATE_HOME", user() + "/.local/state");
    return new Home(Path.of(state, "cohort").toAbsolutePath(), false);
  }

  /** Returns one that the user has named. */
  public static Home at(Path root) {
    return new Home(root.toAbsolutePath(), true);
  }

  /** Returns the user's home folder. */
  public static Path user() {
    return Path.of(variable("HOME", System.getProperty("user.home")));
  }

  /** Returns this host's name. */
  public static String hostName() {
    return HOST;
  }

  /** Returns the folder of the contractors that are installed. */
  public Path contractors() {
    return root.resolve("contractors");
  }

  /** Returns the header of a contractor that is installed here. */
  public Header headerOf(String name) throws IOException {
    Path path = Header.installed(name, contractors()).orElseThrow(() -> notInstalled(name));
    return Header.of(path.toString(), contractors());
  }

  /** Returns the error for one that is not. */
  public ContractorException notInstalled(String name) {
    return new ContractorException(HOST + " has no contractor " + contractors().resolve(name));
  }

  /** Returns this host's folder. */
  public Path own() {
    return root.resolve("hosts").resolve(HOST);
  }

  /** Returns the database. */
  public Path queue() {
    return own().resolve("queue.db");
  }

  /** Returns the file that the executive locks, which holds its process id. */
  public Path lock() {
    return own().resolve("executive.pid");
  }

  /** Returns the file that takes the executive's own errors. */
  public Path log() {
    return own().resolve("executive.log");
  }

  /** Returns the file that is there if the user has stopped the executive. */
  public Path stopped() {
    return own().resolve("stopped");
  }

  /** Returns the copies of programs. */
  public Depot depot() {
    return new Depot(own().resolve("programs"));
  }

  /** Returns the folder of a job that runs here. */
  public Path job(String id) {
    return own().resolve("jobs").resolve(id);
  }

  /** Makes this host's folder, or closes it to others again. */
  public void prepare() throws IOException {
    Files.createDirectories(root.resolve("hosts"));
    try {
      JobFolder.makePrivate(own());
    } catch (FileAlreadyExistsException e) {
      if (own().getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(own(), PosixFilePermissions.fromString("rwx------"));
      }
    }
    Path probe = Files.createTempFile(own(), "probe", "");
    try {
      if (!Files.getOwner(probe).equals(Files.getOwner(own()))) {
        throw new IOException(own() + " belongs to another user");
      }
    } finally {
      Files.delete(probe);
    }
  }

  /** Makes the executive's socket. If its path is too long, that is a link to a private folder. */
  public ServerSocketChannel listen() throws IOException {
    removeSocket();
    Path path = socket();
    if (path.toString().getBytes(UTF_8).length > LONGEST_SOCKET_PATH) {
      path = Files.createTempDirectory("cohort-").resolve("socket");
      Files.createSymbolicLink(socket(), path);
    }
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(path), 1024);
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
    }
    return server;
  }

  /** Removes the socket, and any folder that was made for it. */
  public void removeSocket() throws IOException {
    Path linked = linkedSocket();
    if (linked != null) {
      Files.delete(linked);
      Files.delete(linked.resolveSibling(""));
    }
    Files.deleteIfExists(socket());
  }

  /** Connects to the executive, if it runs. */
  public SocketChannel connect() throws IOException {
    Path linked = linkedSocket();
    return SocketChannel.open(UnixDomainSocketAddress.of(linked == null ? socket() : linked));
  }

  private Path socket() {
    return own().resolve("socket");
  }

  /** After a reboot, another user could have made a folder of the same name. */
  private @Nullable Path linkedSocket() throws IOException {
    if (!Files.isSymbolicLink(socket()) || !Files.exists(socket())) {
      return null;
    }
    Path linked = Files.readSymbolicLink(socket());
    Path folder = linked.resolveSibling("");
    return Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own()))
        ? linked
        : null;
  }

  private static String variable(String name, String fallback) {
    String value = System.getenv().getOrDefault(name, "");
    return value.isEmpty() ? fallback : value;
  }
}
