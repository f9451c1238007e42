package mpi;

import dev.cohort.mpi.MpiFile;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The reads and writes of a {@link File}. */
public abstract sealed class FileAccesses permits File {
  final Guard guard = new Guard(MPI.ERRORS_RETURN);
  final MpiFile core;

  FileAccesses(MpiFile core) {
    this.core = core;
  }

  /** {@code MPI_File_read_at}. */
  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(guard.get(() -> core.at(offset).read(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iread_at}. */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAt(offset, (Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return guard.start(() -> core.async().at(offset).read(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_at_all}. */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(guard.get(() -> core.at(offset).readAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iread_at_all}. */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAtAll(offset, (Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return guard.start(() -> core.async().at(offset).readAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_at_all_begin}. */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    guard.run(() -> core.begin().at(offset).readAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_at_all_end}. */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  /** {@code MPI_File_write_at}. */
  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(guard.get(() -> core.at(offset).write(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iwrite_at}. */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAt(offset, (Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return guard.start(() -> core.async().at(offset).write(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_at_all}. */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(guard.get(() -> core.at(offset).writeAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iwrite_at_all}. */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAtAll(offset, (Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return guard.start(() -> core.async().at(offset).writeAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_at_all_begin}. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    guard.run(() -> core.begin().at(offset).writeAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_at_all_end}. */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  /** {@code MPI_File_read}. */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.read(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iread}. */
  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iRead((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().read(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_all}. */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.readAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iread_all}. */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadAll((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().readAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_all_begin}. */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    guard.run(() -> core.begin().readAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_all_end}. */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  /** {@code MPI_File_write}. */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.write(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iwrite}. */
  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWrite((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().write(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_all}. */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.writeAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iwrite_all}. */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteAll((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().writeAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_all_begin}. */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    guard.run(() -> core.begin().writeAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_all_end}. */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  /** {@code MPI_File_read_shared}. */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.shared().read(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iread_shared}. */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadShared((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().shared().read(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_ordered}. */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.shared().readAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_read_ordered_begin}. */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    guard.run(() -> core.begin().shared().readAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_read_ordered_end}. */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  /** {@code MPI_File_write_shared}. */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.shared().write(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_iwrite_shared}. */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteShared((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return guard.start(() -> core.async().shared().write(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_ordered}. */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(guard.get(() -> core.shared().writeAll(Memory.view(buf, count, type))));
  }

  /** {@code MPI_File_write_ordered_begin}. */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    guard.run(() -> core.begin().shared().writeAll(Memory.view(buf, count, type)));
  }

  /** {@code MPI_File_write_ordered_end}. */
  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  private Status end() throws MPIException {
    return new Status(guard.get(core::end));
  }
}
