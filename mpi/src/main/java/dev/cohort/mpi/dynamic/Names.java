package dev.cohort.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One rank's use of the name service, which is a {@link NameFolder} and needs no server. A service
 * is a file with its port's name, beside its publisher's {@link Presence}. Whoever comes first
 * removes those whose publishers have died.
 */
public final class Names {
  private static final String SUFFIX = ".publisher";

  private final Path jobFolder;
  private final Map<String, Presence> published = new ConcurrentHashMap<>();

  private interface Use<T> {
    T apply(Path entry) throws IOException;
  }

  Names(Path jobFolder) {
    this.jobFolder = jobFolder;
  }

  /** Publishes a port's name, until it is unpublished or this rank ends. */
  public void publish(String service, String port) {
    Doorway.cardOf(port);
    use(
        service,
        entry -> {
          if (Files.exists(entry)) {
            throw new MpiException(ErrorClass.SERVICE, quote(service) + " is published already");
          }
          Presence presence = Presence.show(presenceOf(entry));
          try {
            // Only its owner can read a temporary file.
            Files.move(
                Files.writeString(Files.createTempFile(entry.getParent(), "", ""), port), entry);
          } catch (IOException e) {
            presence.close();
            throw e;
          }
          published.put(service, presence);
          return entry;
        });
  }

  /** Returns the port's name that a living process of this user has published on this host. */
  public String lookUp(String service) {
    return use(
        service,
        entry -> {
          if (!Files.exists(entry)) {
            throw new MpiException(
                ErrorClass.NAME,
                "no running job of yours on this host has published " + quote(service));
          }
          return Files.readString(entry);
        });
  }

  /** Withdraws a name that this rank has published. */
  public void unpublish(String service) {
    use(
        service,
        entry -> {
          Presence presence = published.remove(service);
          if (presence == null) {
            throw new MpiException(
                ErrorClass.SERVICE, "this rank has not published " + quote(service));
          }
          presence.close();
          remove(entry);
          return entry;
        });
  }

  void unpublishAll() {
    for (String service : List.copyOf(published.keySet())) {
      try {
        unpublish(service);
      } catch (MpiException e) {
        // Without its presence the entry is stale, and the next user removes it.
        Presence presence = published.remove(service);
        if (presence != null) {
          presence.close();
        }
      }
    }
  }

  private <T> T use(String service, Use<T> use) {
    // A lock on a file keeps other processes out, but not other threads.
    synchronized (Names.class) {
      try (NameFolder folder = NameFolder.enter(Files.getOwner(jobFolder))) {
        removeStale(folder.path);
        String file = UUID.nameUUIDFromBytes(service.getBytes(UTF_8)).toString();
        return use.apply(folder.path.resolve(file));
      } catch (IOException e) {
        throw new MpiException(ErrorClass.OTHER, "cannot use the published names: " + e, e);
      }
    }
  }

  private static void removeStale(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
      for (Path file : files) {
        boolean stale;
        try (Presence publisher = Presence.watch(file)) {
          stale = publisher.isGone();
        }
        if (stale) {
          remove(file.resolveSibling(file.getFileName().toString().replace(SUFFIX, "")));
        }
      }
    }
  }

  private static void remove(Path entry) throws IOException {
    Files.deleteIfExists(entry);
    Files.deleteIfExists(presenceOf(entry));
  }

  private static Path presenceOf(Path entry) {
    return entry.resolveSibling(entry.getFileName() + SUFFIX);
  }

  private static String quote(String service) {
    return '"' + service + '"';
  }
}
