package mpi;

import dev.cohort.compat.Serial;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import mpjbuf.Buffer;

/** Fills and reads buffers of packed data. Objects are a length, and then their serial form. */
final class Packing {
  private Packing() {}

  static int pack(Object buf, int offset, int count, Datatype type, Buffer packed, int position) {
    if (!type.isObjects()) {
      return append(type.view(buf, offset, count), packed, position);
    }
    byte[] serial = Serial.write(ObjectArrays.take(buf, offset, count, type));
    int next = append(Buf.of(new int[] {serial.length}), packed, position);
    return append(Buf.of(serial), packed, next);
  }

  static int unpack(Buffer packed, int position, Part into, dev.cohort.mpi.Comm comm) {
    Buf<byte[]> contents = contents(packed);
    if (!into.type().isObjects()) {
      return (int) into.view().unpack(contents, position);
    }
    int[] length = new int[1];
    long next = Buf.of(length).unpack(contents, position);
    if (length[0] < 0 || length[0] > contents.count() - next) {
      throw new MpiException(ErrorClass.TYPE, "no objects are packed at position " + position);
    }
    byte[] serial = new byte[length[0]];
    next = Buf.of(serial).unpack(contents, next);
    into.target().store((Object[]) Serial.read(serial, comm.objectFilter().orElse(null)));
    return (int) next;
  }

  /** Returns all that was packed or received, which is what a send takes whatever its count. */
  static Buf<byte[]> contents(Buffer packed) {
    return Buf.of(packed.bytes(packed.getSize())).slice(0, packed.getSize());
  }

  /** Returns room for a message of at least some bytes. */
  static Buf<byte[]> room(Buffer packed, long bytes) {
    return Buf.of(packed.bytes(Math.toIntExact(bytes)));
  }

  private static int append(Buf<?> data, Buffer packed, int position) {
    packed.setSize((int) data.pack(room(packed, position + data.packedSize()), position));
    return packed.getSize();
  }
}
