package dev.cohort.launcher.remote;

import dev.cohort.launcher.ProgressLine;
import dev.cohort.launcher.program.ClassPath;
import dev.cohort.launcher.program.Executable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** What a job takes to its other hosts, each thing packed once for all of them. */
public final class Baggage {
  /** A jar that is made of the same files must have the same digest. */
  private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final Map<String, byte[]> jars = new LinkedHashMap<>();
  private final Map<String, Parcel> parcels = new HashMap<>();
  final Delivery delivery = new Delivery(ProgressLine.standard()::show);
  private final Path workedIn;

  /** Packs nothing until it is needed. */
  public Baggage() {
    this(Path.of(""));
  }

  Baggage(Path workedIn) {
    this.workedIn = workedIn;
  }

  /** Returns Cohort's own jars, by their digests. */
  synchronized Map<String, byte[]> cohort() throws IOException {
    if (jars.isEmpty()) {
      jars.putAll(jarsOf(Executable.cohort()));
    }
    return jars;
  }

  /** Returns class path entries as jars, by their digests. */
  static Map<String, byte[]> jarsOf(List<String> entries) throws IOException {
    Map<String, byte[]> jars = new LinkedHashMap<>();
    for (String entry : entries) {
      Path path = Path.of(entry);
      byte[] jar = Files.isDirectory(path) ? jarOf(path) : Files.readAllBytes(path);
      jars.put(Parcel.digestOf(jar), jar);
    }
    return jars;
  }

  /**
   * Returns a program in which each entry is one absolute path, and adds the parcels for those that
   * exist to a map.
   */
  synchronized Executable pack(Executable program, Map<String, Parcel> needed) throws IOException {
    List<String> classPath = new ArrayList<>(ClassPath.closure(program.classPath()));
    String sources = program.compiled().isEmpty() ? "" : classPath.getFirst();
    // Ranks have these anyway.
    classPath.removeAll(ClassPath.closure(Executable.cohort()));
    Executable anchored =
        new Executable(program.options(), classPath, program.compiled(), program.main()).anchored();
    for (String entry : anchored.entries()) {
      Path path = Path.of(entry);
      if (Files.exists(path)) {
        Parcel parcel = parcels.get(entry);
        if (parcel == null) {
          parcel = new Parcel(path, entry.equals(sources) ? Parcel.Kind.PICK : kindOf(path));
          parcels.put(entry, parcel);
        }
        needed.put(entry, parcel);
      }
    }
    return anchored;
  }

  private Parcel.Kind kindOf(Path entry) throws IOException {
    if (!Files.isDirectory(entry)) {
      return Parcel.Kind.FILE;
    }
    try (DirectoryStream<Path> sources = Files.newDirectoryStream(entry, "*.java")) {
      boolean isWorkedIn =
          workedIn.toRealPath().startsWith(entry.toRealPath()) || sources.iterator().hasNext();
      return isWorkedIn ? Parcel.Kind.PICK : Parcel.Kind.FOLDER;
    }
  }

  private static byte[] jarOf(Path classes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      jar.setLevel(0);
      for (Path file : Listing.all(classes)) {
        ZipEntry entry = new ZipEntry(Parcel.nameIn(classes, file));
        entry.setTimeLocal(NO_TIME);
        jar.putNextEntry(entry);
        Files.copy(file, jar);
      }
    }
    return bytes.toByteArray();
  }
}
