package dev.cohort.launcher.remote;

import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.remote.Parcel.Kind;
import dev.cohort.launcher.remote.Parcel.Label;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Copies of programs for jobs that run later, or elsewhere. It is a {@link Cache} in which every
 * parcel is there, even one whose original is too.
 *
 * @param root its folder
 */
public record Depot(Path root) {
  /**
   * A parcel in a depot.
   *
   * @param digest the digest of its contents, and the name of its folder
   * @param files how many files it has
   * @param bytes their total length
   */
  public record Item(String digest, int files, long bytes) {
    private Label label() {
      return new Label("the program", Kind.FOLDER, digest, files, bytes);
    }
  }

  /**
   * Copies a program's entries, and returns it with entries that {@link #resolve} takes in any
   * depot that has the items.
   *
   * @param workedIn the folder in which its user works
   * @param items gets the items that it needs
   */
  public Executable keep(Executable program, Path workedIn, Collection<Item> items)
      throws IOException {
    Map<String, Parcel> parcels = new LinkedHashMap<>();
    Executable packed = new Baggage(workedIn).pack(program, parcels);
    for (Parcel parcel : parcels.values()) {
      items.add(keep(parcel));
    }
    Cache anywhere = new Cache(Path.of(""), List.of());
    Executable kept =
        packed.withEntries(
            entry -> {
              Parcel parcel = parcels.get(entry);
              return parcel == null ? List.of(entry) : anywhere.entriesFor(parcel.label());
            });
    List<String> classPath = new ArrayList<>(kept.classPath());
    if (!program.compiled().isEmpty()) {
      Item classes = keep(program.compiled());
      items.add(classes);
      classPath.addFirst(classes.digest());
    }
    return new Executable(kept.options(), classPath, Map.of(), kept.main());
  }

  /** Keeps files that are given by their relative paths. */
  public Item keep(Map<String, byte[]> files) throws IOException {
    Path folder = Files.createDirectory(scratch(UUID.randomUUID()));
    try {
      for (Map.Entry<String, byte[]> entry : files.entrySet()) {
        Path file = folder.resolve(entry.getKey());
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, entry.getValue());
      }
      return keep(new Parcel(folder, Kind.FOLDER));
    } finally {
      Folders.remove(folder);
    }
  }

  /** Returns a kept program with this depot's paths. */
  public Executable resolve(Executable kept) {
    return kept.withEntries(entry -> List.of(root.resolve(entry).toString()));
  }

  /** Tells whether an item is missing or damaged, and else marks it as used now. */
  public boolean lacks(Item item) throws IOException {
    return cache().lacks(item.label());
  }

  /** Writes an item as {@link #add} reads it. */
  public void write(Item item, OutputStream out) throws IOException {
    new Parcel(root.resolve(item.digest()), Kind.FOLDER).writeTo(out);
  }

  /** Returns the place for a file that is on its way in. If it is left there, it goes in time. */
  public Path scratch(UUID name) {
    return cache().scratch(name);
  }

  /** Adds the item that has been written to a file, and removes the file. */
  public void add(Item item, Path written) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(written))) {
      cache().add(item.label(), in);
    } finally {
      Files.deleteIfExists(written);
    }
  }

  /** Removes what has long been unused, apart from some items. */
  public void tidy(Collection<Item> needed) {
    new Cache(root, needed.stream().map(item -> root.resolve(item.digest())).toList()).tidy();
  }

  private Item keep(Parcel parcel) throws IOException {
    Label label = parcel.label();
    Item item = new Item(label.digest(), label.files(), label.bytes());
    if (lacks(item)) {
      Path written = scratch(UUID.randomUUID());
      try {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(written))) {
          parcel.writeTo(out);
        }
        add(item, written);
      } finally {
        Files.deleteIfExists(written);
      }
    }
    return item;
  }

  private Cache cache() {
    return new Cache(root, List.of());
  }
}
