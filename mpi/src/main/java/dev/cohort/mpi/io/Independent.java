package dev.cohort.mpi.io;

import dev.cohort.mpi.data.Runs;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Reads and writes for one rank alone, from any threads. A read takes close runs in one system
 * call, and sieves out the gaps. A write never does, since the gaps may be another rank's.
 */
public final class Independent {
  /** Data passes through a buffer that stays in the processor's cache. */
  static final int STAGE = 256 << 10;

  /** Reading a gap of this many bytes costs as much as a system call. */
  private static final int WIDEST_GAP = 4096;

  private final Disk disk;
  private final Spare<Mover> spare = new Spare<>(Mover::new);

  public Independent(Disk disk) {
    this.disk = disk;
  }

  /** Makes an access, and returns its bytes, which are fewer if a read meets the file's end. */
  public long run(Access access) {
    Mover mover = spare.take();
    long moved = access.view().isEmpty() ? 0 : mover.run(access);
    spare.put(mover);
    return moved;
  }

  private final class Mover implements Runs.Visitor {
    private final Scratch stage = new Scratch();
    private final Scratch sieve = new Scratch();
    private final Pieces pieces = new Pieces();
    private boolean writes;

    /** The data of the present step, in the stage or in the user's own memory. */
    private MemorySegment packed = MemorySegment.NULL;

    /** How much of that has been moved, and whether the file has ended. */
    private long moved;

    private boolean ended;

    /** The run that the next may continue. */
    private long runOffset;

    private long runBytes;

    long run(Access access) {
      View view = access.view();
      writes = access.writes();
      ended = false;
      long position = access.position();
      while (position < access.end() && !ended) {
        long done = position - access.position();
        long bytes = Math.min(STAGE, access.end() - position);
        // A write is staged in any case: the system's copy, under its lock, is then a quick one.
        MemorySegment direct = writes ? null : access.data().nativeRange(done, bytes);
        packed = direct != null ? direct : stage.reserve(bytes);
        if (writes) access.data().pack(done, bytes, packed, 0);
        if (writes || view.dense || !view.ascends) byRuns(view, position, bytes);
        else readStretch(view, position, bytes);
        if (!writes && direct == null) access.data().unpack(done, moved, packed, 0);
        position += moved;
      }
      packed = MemorySegment.NULL;
      return position - access.position();
    }

    /** Reads as much of a range as lies in the next stretch of the file. */
    private void readStretch(View view, long position, long most) {
      long start = view.offsetOf(position);
      long end = view.positionAt(start + STAGE, position, position + most);
      pieces.collect(view, position, end - position, start);
      int length = pieces.end();
      long gaps = length - (end - position);
      if (gaps == 0 || gaps > (pieces.runs() - 1) * WIDEST_GAP) {
        byRuns(view, position, end - position);
        return;
      }
      MemorySegment stretch = sieve.reserve(length);
      int found = disk.read(sieve.slice(0, length), start);
      ended = found < length;
      moved = view.positionAt(start + found, position, end) - position;
      if (ended) pieces.collect(view, position, moved, start);
      pieces.move(stretch, packed, 0, true);
    }

    private void byRuns(View view, long position, long bytes) {
      moved = 0;
      runBytes = 0;
      view.walk(position, bytes, 0, this);
      finishRun();
    }

    @Override
    public void see(long offset, long size, long count, long stride) {
      for (long i = 0; i < count; i++, offset += stride) {
        if (offset != runOffset + runBytes) {
          finishRun();
          runOffset = offset;
        }
        runBytes += size;
      }
    }

    private void finishRun() {
      if (runBytes == 0 || ended) return;
      long bytes = runBytes;
      ByteBuffer run = packed.asSlice(moved, runBytes).asByteBuffer();
      if (writes) disk.write(run, runOffset);
      else bytes = disk.read(run, runOffset);
      moved += bytes;
      ended = bytes < runBytes;
      runBytes = 0;
    }
  }
}
