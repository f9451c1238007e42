package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a C struct in a buffer of bytes. A subclass adds the fields, each of which is then
 * known by its offset, and its {@link Data} reads and writes them.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers name their own Data.
public abstract class Struct {
  private record Field(int offset, int length, Datatype type) {}

  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype datatype;

  public Struct() {}

  /** Makes a view that lies over nothing yet. */
  protected abstract Data newData();

  /** Returns the datatype. No field can be added from then on. */
  public final Datatype getType() throws MPIException {
    if (datatype == null) {
      datatype =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
    }
    return datatype;
  }

  /** Returns the bytes from one struct to the next. */
  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  /** Returns a view of the first struct. */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** Returns a view of the struct at an index. */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return (T) viewOf(buffer, index * getExtent());
  }

  /** Returns a view of the first struct. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** Returns a view of the struct at an index. */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  /** Leaves a gap before the next field. */
  public final Struct setOffset(int offset) {
    requireOpen();
    if (offset < end) {
      throw new IllegalArgumentException(
          "offset " + offset + " is inside the fields, which end at " + end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return add(MPI.BYTE, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return add(MPI.CHAR, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return add(MPI.SHORT, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return add(MPI.INT, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return add(MPI.LONG, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return add(MPI.FLOAT, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return add(MPI.DOUBLE, length);
  }

  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) throws MPIException {
    return add(struct.getType(), length);
  }

  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  public final int addData(Datatype type, int length) throws MPIException {
    type.commit();
    return add(type, length);
  }

  private int add(Datatype type, int length) {
    requireOpen();
    fields.add(new Field(end, length, type));
    end += length * (int) type.core().extent();
    return fields.getLast().offset;
  }

  private void requireOpen() {
    if (datatype != null) {
      throw new IllegalStateException("the struct is in use, so its fields cannot change");
    }
  }

  private Data viewOf(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return data;
  }

  /** A view of one struct. Its methods take a field's offset, and an index if it is an array. */
  public abstract class Data {
    @SuppressWarnings("NullAway.Init") // viewOf sets it.
    private ByteBuffer buffer;

    private int offset;

    public Data() {}

    /** Returns the buffer from this struct on. */
    public final ByteBuffer getBuffer() {
      return offset == 0 ? buffer : MPI.slice(buffer, offset);
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(at(field, index, MPI.BYTE));
    }

    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    protected final void putByte(int field, int index, byte v) {
      buffer.put(at(field, index, MPI.BYTE), v);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(at(field, index, MPI.CHAR));
    }

    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    protected final void putChar(int field, int index, char v) {
      buffer.putChar(at(field, index, MPI.CHAR), v);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(at(field, index, MPI.SHORT));
    }

    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    protected final void putShort(int field, int index, short v) {
      buffer.putShort(at(field, index, MPI.SHORT), v);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(at(field, index, MPI.INT));
    }

    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    protected final void putInt(int field, int index, int v) {
      buffer.putInt(at(field, index, MPI.INT), v);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(at(field, index, MPI.LONG));
    }

    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    protected final void putLong(int field, int index, long v) {
      buffer.putLong(at(field, index, MPI.LONG), v);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(at(field, index, MPI.FLOAT));
    }

    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    protected final void putFloat(int field, int index, float v) {
      buffer.putFloat(at(field, index, MPI.FLOAT), v);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(at(field, index, MPI.DOUBLE));
    }

    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    protected final void putDouble(int field, int index, double v) {
      buffer.putDouble(at(field, index, MPI.DOUBLE), v);
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(
        S struct, int field, int index) {
      Struct inner = struct;
      return (D) inner.viewOf(buffer, at(field, index, Datatype.given(inner.datatype)));
    }

    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return MPI.slice(buffer, at(field, 0, type));
    }

    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return MPI.slice(buffer, at(field, index, type));
    }

    private int at(int field, int index, Datatype type) {
      assert fields.stream()
              .anyMatch(f -> f.offset == field && f.type == type && index >= 0 && index < f.length)
          : "the struct has no " + type.core() + " at field " + field + ", index " + index;
      return offset + field + index * (int) type.core().extent();
    }
  }
}
