package dev.cohort.mpi.io;

import dev.cohort.mpi.data.Pattern;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import java.lang.foreign.MemorySegment;
import java.util.function.ToLongFunction;

/** Makes accesses to a file whose primitives have another form than they have in memory. */
public final class Conversion {
  /** A data representation. Primitives are named by their {@link TypeMap#element} codes. */
  public interface Form {
    /** Returns the size of a primitive in the file. */
    long size(int element);

    /** Converts consecutive primitives to the file's form if {@code writes}, and otherwise back. */
    void convert(int element, MemorySegment memory, MemorySegment file, boolean writes);
  }

  private final Form form;
  private final TypeMap type;

  /** The sizes of the type's {@link Pattern}, in memory and in the file. */
  private final long unit;

  private long fileUnit;

  public Conversion(Form form, TypeMap type) {
    this.form = form;
    this.type = type;
    unit = Math.max(Pattern.bytes(type), 1);
    Pattern.walk(
        type,
        1,
        (element, n) -> fileUnit = Sizes.plus(fileUnit, Sizes.times(n, form.size(element))));
  }

  /** Returns how much of the file some whole instances take. */
  public long fileBytes(long memoryBytes) {
    return Sizes.times(memoryBytes / unit, fileUnit);
  }

  /**
   * Makes an access to unconverted data, and returns how many bytes of memory it has moved.
   *
   * @param whole whether the mover must be called exactly once, and not for slice after slice
   */
  public long run(Access access, boolean whole, ToLongFunction<Access> mover) {
    long units = access.data().bytes() / unit;
    long batch = Math.max(Independent.STAGE / Math.max(unit, fileUnit), 1);
    var converter = new Converter(access);
    var room = new Scratch();
    var converted = new Span();
    long done = 0;
    do {
      long count = whole ? units : Math.min(batch, units - done);
      long bytes = count * fileUnit;
      MemorySegment file = room.reserve(bytes).asSlice(0, bytes);
      converted.wrap(file, 0, bytes);
      if (access.writes()) converter.convert(file, batch);
      long position = access.position() + done * fileUnit;
      long moved =
          mover.applyAsLong(new Access(access.view(), position, converted, access.writes()));
      if (!access.writes()) converter.convert(file.asSlice(0, moved), batch);
      done = moved < bytes ? units : done + count;
    } while (done < units);
    return converter.position;
  }

  /** Goes through the user's buffer, in batches that stay in the cache. */
  private final class Converter implements Pattern.Visitor {
    private final Access access;
    private final Scratch stage = new Scratch();
    private MemorySegment memory = MemorySegment.NULL;
    private MemorySegment file = MemorySegment.NULL;
    private long memoryAt;
    private long fileAt;

    /** How much of the user's buffer has been converted. */
    long position;

    Converter(Access access) {
      this.access = access;
    }

    /** Converts all the whole primitives in some bytes of the file. */
    void convert(MemorySegment bytes, long batch) {
      file = bytes;
      for (fileAt = 0; fileAt < file.byteSize(); position += memoryAt) {
        long count = Math.min(batch, Math.ceilDiv(file.byteSize() - fileAt, fileUnit));
        memory = stage.reserve(count * unit);
        memoryAt = 0;
        if (access.writes()) access.data().pack(position, count * unit, memory, 0);
        Pattern.walk(type, count, this);
        if (!access.writes()) access.data().unpack(position, memoryAt, memory, 0);
      }
    }

    @Override
    public void see(int element, long count) {
      long size = form.size(element);
      long present = Math.min(count, (file.byteSize() - fileAt) / size);
      if (present > 0) {
        long bytes = present * TypeMap.ofElement(element).size();
        form.convert(
            element,
            memory.asSlice(memoryAt, bytes),
            file.asSlice(fileAt, present * size),
            access.writes());
        memoryAt += bytes;
      }
      fileAt = present < count ? file.byteSize() : fileAt + present * size;
    }
  }
}
