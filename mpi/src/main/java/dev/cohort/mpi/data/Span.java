package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.os.AddressSpace;
import dev.cohort.mpi.os.Os;
import dev.cohort.mpi.os.RawSocket;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of a buffer as its packed bytes, with random access.
 *
 * <p>The user's thread opens and closes a span, and must close it before it opens it again. In
 * between, any threads may read and write it, at once if their ranges are disjoint. Memory that
 * other threads could not use is staged: packed on opening, and written back on closing.
 */
public final class Span {
  /** The most private memory that a closed span holds on to. It leaves more to the collector. */
  private static final long KEPT_BYTES = 64 << 10;

  private static final long SCATTERED = -1;

  /** A primitive array or a segment; null while closed. */
  private @Nullable Object storage;

  /** The offset in the storage of the first byte if flat, or else of the first instance. */
  private long origin;

  /** Whether the packed bytes lie in the storage just as they are. */
  private boolean flat;

  private long bytes;
  private TypeMap type = TypeMap.BYTE;

  /** Memory for staging or scratch. */
  private @Nullable MemorySegment own;

  /** Large memory from an earlier use, which serves again if it is still there. */
  private @Nullable WeakReference<MemorySegment> spare;

  private boolean staged;

  /** The block of a shared heap that this keeps from being freed, if any. */
  private @Nullable Block block;

  /** The base to which staged data goes back, if any. */
  private @Nullable Object target;

  private long targetOffset;

  /** Makes a closed span. */
  public Span() {}

  /** Returns a new span that {@linkplain #wrap views} the first bytes of an array or a segment. */
  public static Span over(Object storage, long bytes) {
    var span = new Span();
    span.wrap(storage, 0, bytes);
    return span;
  }

  /**
   * Views a buffer, with its present contents.
   *
   * @param writes whether the span will be written
   * @param blocking whether this thread does nothing else with the memory until it closes the span
   * @throws MpiException if the memory cannot be used so
   */
  public void open(
      Object base, long offset, long count, TypeMap type, boolean writes, boolean blocking) {
    open(base, offset, count, type, true, writes, blocking);
  }

  /**
   * Like {@link #open} for writing, but does not stage the present contents. The caller must write
   * all the bytes that it reports to {@link #close}.
   */
  public void openToOverwrite(
      Object base, long offset, long count, TypeMap type, boolean blocking) {
    open(base, offset, count, type, false, true, blocking);
  }

  private void open(
      Object base,
      long offset,
      long count,
      TypeMap type,
      boolean reads,
      boolean writes,
      boolean blocking) {
    shape(offset, count, type, writes);
    if (Primitive.ofArray(base) != null) storage = base;
    else openOther(base, offset, reads, writes, blocking);
  }

  /** Like {@link #open}, in a segment that any thread can use, and that the caller keeps alive. */
  public void openInPlace(
      MemorySegment segment, long offset, long count, TypeMap type, boolean writes) {
    shape(offset, count, type, writes);
    storage = segment;
  }

  private void shape(long offset, long count, TypeMap type, boolean writes) {
    setType(type);
    bytes = count * type.size();
    staged = false;
    flat = type.dense || isOneRun(count, writes);
    origin = flat ? offset + type.layout.low : offset;
  }

  private boolean isOneRun(long count, boolean writes) {
    if (count == 0) return true;
    if (writes && type.overlapsItself(count)) {
      throw new MpiException(
          ErrorClass.BUFFER, "the buffer that receives names some of its elements twice");
    }
    return count == 1 && type.layout instanceof Layout.Run;
  }

  private void openOther(
      Object base, long offset, boolean reads, boolean writes, boolean blocking) {
    MemorySegment segment = Storage.segment(base);
    if (segment != null) {
      Storage.checkAccess(segment, writes);
      if (!Staging.needsReversing(base, type)) {
        if (!Storage.isConfined(segment)) {
          pin(segment);
          storage = segment;
          return;
        }
        if (blocking && segment.isNative() && AddressSpace.ALL != null) {
          // Only the owner could free the memory, and it is waiting for this operation.
          storage = AddressSpace.ALL;
          origin += segment.address();
          return;
        }
      }
    }
    MemorySegment packed = reserve(bytes);
    if (reads && bytes > 0) Staging.read(base, offset, type, packed, bytes, writes);
    if (segment != null) pin(segment);
    view(packed, 0, bytes);
    staged = true;
    target = writes ? base : null;
    targetOffset = offset;
  }

  private void pin(MemorySegment segment) {
    Block found = Block.of(segment);
    if (found != null) found.pin();
    block = found;
  }

  /** Views bytes of a primitive array, or of a segment that any thread can use. */
  public void wrap(Object storage, long at, long bytes) {
    setType(TypeMap.BYTE);
    view(storage, at, bytes);
  }

  /**
   * Views private working space with arbitrary contents. The next call reuses the space if it can.
   */
  public void scratch(long bytes) {
    wrap(reserve(bytes), 0, bytes);
  }

  // Comparing first skips the collector's write barrier.
  private void view(Object storage, long origin, long bytes) {
    if (this.storage != storage) this.storage = storage;
    this.origin = origin;
    this.bytes = bytes;
    flat = true;
    staged = false;
  }

  // Comparing first skips the collector's write barrier.
  private void setType(TypeMap type) {
    if (this.type != type) this.type = type;
  }

  private MemorySegment reserve(long size) {
    if (own == null && spare != null) {
      own = spare.get();
    }
    if (own == null || own.byteSize() < size) {
      own = null; // The collector may need it to make room.
      long powerOfTwo = Long.highestOneBit(Math.max(size - 1, 32)) * 2;
      own = Memory.allocate(size > KEPT_BYTES ? size : powerOfTwo);
    }
    return own;
  }

  /**
   * Writes back the first bytes of staged data, and lets go of the user's memory.
   *
   * @throws MpiException if the data cannot be written back; the span is closed all the same
   */
  public void close(long bytesWritten) {
    storage = null;
    try {
      if (own != null) release(own, bytesWritten);
    } finally {
      if (block != null) unpin(block);
    }
  }

  private void unpin(Block pinned) {
    block = null;
    pinned.unpin();
  }

  private void release(MemorySegment packed, long bytesWritten) {
    Object base = target;
    target = null;
    if (packed.byteSize() > KEPT_BYTES) {
      own = null;
      if (spare == null || !spare.refersTo(packed)) spare = new WeakReference<>(packed);
    }
    if (staged && base != null && bytesWritten > 0) {
      Staging.write(base, targetOffset, type, packed, Math.min(bytesWritten, bytes));
    }
  }

  /** Returns the packed size. */
  public long bytes() {
    return bytes;
  }

  /** Returns the type of the buffer's instances. */
  public TypeMap type() {
    return type;
  }

  /** Returns whether the packed bytes lie side by side, so that moving them is a plain copy. */
  public boolean isFlat() {
    return flat;
  }

  /** Returns whether the packed bytes are a range of a primitive array. */
  public boolean isPlainArray() {
    return flat && PlainArrays.isPrimitiveArray(storage());
  }

  /** Returns whether this works on a copy, so that the user's thread must close it. */
  public boolean staged() {
    return staged;
  }

  /** Returns the block of a shared heap in which the packed bytes lie just as they are, if any. */
  public @Nullable Block block() {
    return flat && !staged ? block : null;
  }

  /** Returns where a packed position lies in the {@link #block}. */
  public long offsetInBlock(long position) {
    long start = Objects.requireNonNull(block).segment.address();
    return ((MemorySegment) storage()).address() - start + origin + position;
  }

  /** Returns a packed range if it is one run of native memory, and otherwise null. */
  public @Nullable MemorySegment nativeRange(long position, long bytes) {
    check(position, bytes);
    return flat && storage() instanceof MemorySegment memory && memory.isNative()
        ? memory.asSlice(offsetOf(position), bytes)
        : null;
  }

  /** Copies a packed range to a segment. */
  public void pack(long position, long bytes, MemorySegment to, long at) {
    move(position, bytes, to, at, true);
  }

  /**
   * Like {@link #pack} if {@code packing}, and otherwise like {@link #unpack}, for many bytes whose
   * target is not in this core's cache.
   */
  public void stream(long position, long bytes, MemorySegment packed, long at, boolean packing) {
    check(position, bytes);
    long run = runAt(position, bytes);
    if (run == SCATTERED || !Os.CURRENT.stream(storage(), run, bytes, packed, at, packing)) {
      move(position, bytes, packed, at, packing);
    }
  }

  /** Returns whether a socket can use the packed bytes where they lie. */
  public boolean suitsSocket() {
    // The JDK wraps no boolean[] in a segment.
    return storage instanceof MemorySegment
        ? flat
        : isPlainArray() && !(storage instanceof boolean[]);
  }

  /** Sends what fits of a packed range, if this {@link #suitsSocket}. */
  public int send(long position, int bytes, RawSocket socket) {
    check(position, bytes);
    return socket.send(storage(), origin + position, bytes, false);
  }

  /** Receives what has come of a packed range, if this {@link #suitsSocket}. */
  public int receive(long position, int bytes, RawSocket socket) {
    check(position, bytes);
    return socket.receive(storage(), origin + position, bytes);
  }

  /** Copies from a segment to a packed range. */
  public void unpack(long position, long bytes, MemorySegment from, long at) {
    if (bytes == Long.BYTES
        && flat
        && Memory.storeWord(storage, origin + position, Loops.load(Primitive.LONG, from, at)))
      return;
    move(position, bytes, from, at, false);
  }

  private void move(long position, long length, MemorySegment packed, long at, boolean packing) {
    check(position, length);
    if (length == 0) return;
    if (flat) {
      Memory.move(storage(), origin + position, length, packed, at, packing);
    } else {
      type.layout.moveCopies(
          type.extent(), storage(), origin, position, length, packed, at, packing);
    }
  }

  /** Returns 1 to 8 packed bytes as a little-endian number with no sign. */
  public long packWord(long position, int bytes) {
    check(position, bytes);
    return flat ? Memory.read(storage(), origin + position, bytes) : gatherWord(position, bytes);
  }

  /** Sets 1 to 8 packed bytes to the low bytes of a word. */
  public void unpackWord(long position, int bytes, long word) {
    check(position, bytes);
    if (flat) Memory.write(storage(), origin + position, bytes, word);
    else scatterWord(position, bytes, word);
  }

  private long gatherWord(long position, int length) {
    int step = unbroken(position, length);
    long word = 0;
    for (int done = 0; done < length; done += step) {
      word |= Memory.read(storage(), locate(position + done), step) << (Byte.SIZE * done);
    }
    return word;
  }

  private void scatterWord(long position, int length, long word) {
    int step = unbroken(position, length);
    for (int done = 0; done < length; done += step) {
      Memory.write(storage(), locate(position + done), step, word >>> (Byte.SIZE * done));
    }
  }

  /** Returns the size of pieces of a range that are sure to be consecutive in the storage. */
  private int unbroken(long position, int length) {
    Primitive only = type.signature.primitive;
    return only != null && ((position | length) & (only.size - 1)) == 0 ? only.size : 1;
  }

  /** Returns where a packed range lies in the storage, or SCATTERED. It must not be empty. */
  private long runAt(long position, long bytes) {
    if (flat) return origin + position;
    return type.layout.isRunInCopies(position, bytes) ? locate(position) : SCATTERED;
  }

  private long locate(long position) {
    return origin + type.layout.locateInCopies(type.extent(), position);
  }

  /**
   * Returns a span over a copy of the packed bytes. It is on the heap if an array can hold it:
   * native memory would pile up until the next collection, and each new page of it costs a fault.
   */
  public Span copy() {
    var copy = new Span();
    if (bytes <= Sizes.LONGEST_ARRAY) copy.wrap(Memory.allocateArray((int) bytes), 0, bytes);
    else copy.scratch(bytes);
    copy(this, 0, copy, 0, bytes);
    return copy;
  }

  /** Copies between two packed ranges that are the same or disjoint. */
  public static void copy(Span from, long fromPosition, Span to, long toPosition, long bytes) {
    from.check(fromPosition, bytes);
    to.check(toPosition, bytes);
    if (bytes == 0) return;
    long source = from.runAt(fromPosition, bytes);
    long target = to.runAt(toPosition, bytes);
    if (target != SCATTERED && to.storage instanceof MemorySegment segment) {
      from.pack(fromPosition, bytes, segment, target);
    } else if (source != SCATTERED && from.storage instanceof MemorySegment segment) {
      to.unpack(toPosition, bytes, segment, source);
    } else if (source == SCATTERED
        || target == SCATTERED
        || !Storage.copyArrays(from.storage(), source, to.storage(), target, bytes)) {
      MemorySegment transit = Workspace.current().transit;
      for (long done = 0; done < bytes; done += Workspace.PIECE) {
        long piece = Math.min(Workspace.PIECE, bytes - done);
        from.pack(fromPosition + done, piece, transit, 0);
        to.unpack(toPosition + done, piece, transit, 0);
      }
    }
  }

  /**
   * Returns whether this is consecutive elements of an array, one of which starts at a position.
   */
  boolean isArrayOf(Primitive element, long position) {
    return flat
        && storage().getClass() == element.arrayType
        && (offsetOf(position) & (element.size - 1)) == 0;
  }

  /** Returns whether this is consecutive bytes of the address space, aligned at a position. */
  boolean hasAddress(Primitive element, long position) {
    return flat && storage() == AddressSpace.ALL && (offsetOf(position) & (element.size - 1)) == 0;
  }

  /** Returns one primitive as a word of {@link Loops}. */
  long element(Primitive element, long position) {
    check(position, element.size);
    if (isArrayOf(element, position)) {
      return Loops.get(storage(), (int) (offsetOf(position) >> element.shift));
    }
    if (flat && storage instanceof MemorySegment segment) {
      return Loops.load(element, segment, offsetOf(position));
    }
    return element.extend(packWord(position, element.size));
  }

  void setElement(Primitive element, long position, long word) {
    check(position, element.size);
    if (isArrayOf(element, position)) {
      Loops.set(storage(), (int) (offsetOf(position) >> element.shift), word);
    } else {
      unpackWord(position, element.size, word);
    }
  }

  Object storage() {
    return Objects.requireNonNull(storage, "the span is closed");
  }

  /** Returns the offset in the storage of a position in a flat span. */
  long offsetOf(long position) {
    return origin + position;
  }

  /** The storage is often larger than the buffer, and may be the whole address space. */
  void check(long position, long length) {
    Objects.checkFromIndexSize(position, length, bytes);
  }
}
