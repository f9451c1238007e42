package dev.cohort.mpi.io;

import dev.cohort.mpi.data.Pattern;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import java.lang.foreign.MemorySegment;
import java.util.function.ToLongFunction;

/** Makes accesses to a file whose primitives have another form than they have in memory. */
public abstract class Conversion {
  private final Spare<Converter> spare = new Spare<>(Converter::new);

  /** Returns the size in the file of the primitive that has a {@link TypeMap#element} code. */
  protected abstract long size(int element);

  /** Converts consecutive primitives to the file's form if {@code writes}, and otherwise back. */
  protected abstract void convert(
      int element, MemorySegment memory, MemorySegment file, boolean writes);

  /** Returns how much of the file some whole instances of a type take. */
  public final long fileBytes(TypeMap type, long memoryBytes) {
    if (memoryBytes == 0) return 0;
    long[] unit = {0};
    Pattern.walk(
        type, 1, (element, n) -> unit[0] = Sizes.plus(unit[0], Sizes.times(n, size(element))));
    return Sizes.times(memoryBytes / Pattern.bytes(type), unit[0]);
  }

  /**
   * Makes an access to unconverted data, and returns how many bytes of memory it has moved.
   *
   * @param whole whether the mover must be called exactly once, and not for slice after slice
   */
  public final long run(Access access, boolean whole, ToLongFunction<Access> mover) {
    if (access.data().bytes() == 0) return mover.applyAsLong(access);
    Converter converter = spare.take();
    long moved = converter.run(access, whole, mover);
    spare.put(converter);
    return moved;
  }

  /** Goes through the user's buffer, in batches of whole patterns that stay in the cache. */
  private final class Converter implements Pattern.Visitor {
    private final Scratch stage = new Scratch();
    private final Scratch room = new Scratch();
    private final Span converted = new Span();
    private boolean writes;

    /** The sizes of the type's {@link Pattern} in memory and in the file, and a batch's count. */
    private long unit;

    private long fileUnit;
    private long batch;

    private MemorySegment memory = MemorySegment.NULL;
    private MemorySegment file = MemorySegment.NULL;
    private long memoryAt;
    private long fileAt;

    /** How much of the user's buffer has been converted. */
    private long position;

    long run(Access access, boolean whole, ToLongFunction<Access> mover) {
      Span data = access.data();
      writes = access.writes();
      unit = Pattern.bytes(data.type());
      fileUnit = fileBytes(data.type(), unit);
      batch = Math.max(Independent.STAGE / Math.max(unit, fileUnit), 1);
      position = 0;
      long total = data.bytes() / unit * fileUnit;
      for (long done = 0; done < total; ) {
        long bytes = whole ? total : Math.min(batch * fileUnit, total - done);
        MemorySegment slice = room.reserve(bytes).asSlice(0, bytes);
        converted.wrap(slice, 0, bytes);
        if (writes) convertAll(data, slice);
        var part = new Access(access.view(), access.position() + done, converted, writes);
        long moved = mover.applyAsLong(part);
        if (!writes) convertAll(data, slice.asSlice(0, moved));
        done = moved < bytes ? total : done + bytes;
      }
      return position;
    }

    /** Converts all the whole primitives in some bytes of the file. */
    private void convertAll(Span data, MemorySegment bytes) {
      file = bytes;
      for (fileAt = 0; fileAt < file.byteSize(); position += memoryAt) {
        long count = Math.min(batch, Math.ceilDiv(file.byteSize() - fileAt, fileUnit));
        memory = stage.reserve(count * unit);
        memoryAt = 0;
        if (writes) data.pack(position, count * unit, memory, 0);
        Pattern.walk(data.type(), count, this);
        if (!writes) data.unpack(position, memoryAt, memory, 0);
      }
    }

    @Override
    public void see(int element, long count) {
      long size = size(element);
      long present = Math.min(count, (file.byteSize() - fileAt) / size);
      if (present > 0) {
        long bytes = present * TypeMap.ofElement(element).size();
        convert(
            element, memory.asSlice(memoryAt, bytes), file.asSlice(fileAt, present * size), writes);
        memoryAt += bytes;
      }
      fileAt = present < count ? file.byteSize() : fileAt + present * size;
    }
  }
}
