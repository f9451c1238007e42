package mpi;

import dev.cohort.mpi.DataRepresentation;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.MpiFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** A file that ranks have open together: {@code MPI_File}. Its errors are thrown by default. */
public final class File extends FileAccesses {
  /** The modes, in the order of their bits. */
  private static final List<MpiFile.Mode> MODES =
      List.of(
          MpiFile.Mode.CREATE,
          MpiFile.Mode.READ_ONLY,
          MpiFile.Mode.WRITE_ONLY,
          MpiFile.Mode.READ_WRITE,
          MpiFile.Mode.DELETE_ON_CLOSE,
          MpiFile.Mode.UNIQUE_OPEN,
          MpiFile.Mode.EXCLUSIVE,
          MpiFile.Mode.APPEND,
          MpiFile.Mode.SEQUENTIAL);

  private final int amode;
  private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

  /** {@code MPI_File_open}. */
  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  /** {@code MPI_File_open}. */
  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    super(
        throwing()
            .get(
                () ->
                    MpiFile.open(
                        comm.core(), Path.of(filename), Info.hintsOf(info), modes(amode))));
    this.amode = amode;
  }

  /** Returns this same file in Cohort's own API. */
  public MpiFile cohort() {
    return core;
  }

  /** {@code MPI_File_close}. */
  public void close() throws MPIException {
    guard.run(core::close);
  }

  /** {@code MPI_File_delete}. */
  public static void delete(String filename) throws MPIException {
    throwing().run(() -> MpiFile.delete(Path.of(filename)));
  }

  /** {@code MPI_File_delete}. */
  public static void delete(String filename, Info info) throws MPIException {
    delete(filename);
  }

  /** {@code MPI_File_set_size}. */
  public void setSize(long size) throws MPIException {
    guard.run(() -> core.setSize(size));
  }

  /** {@code MPI_File_preallocate}. */
  public void preallocate(long size) throws MPIException {
    guard.run(() -> core.preallocate(size));
  }

  /** {@code MPI_File_get_size}. */
  public long getSize() throws MPIException {
    return guard.get(core::size);
  }

  /** {@code MPI_File_get_group}. */
  public Group getGroup() throws MPIException {
    return new Group(core.group());
  }

  /** {@code MPI_File_get_amode}. */
  public int getAMode() throws MPIException {
    return amode;
  }

  /** {@code MPI_File_set_info}. */
  public void setInfo(Info info) throws MPIException {
    guard.run(() -> core.setInfo(Info.hintsOf(info)));
  }

  /** {@code MPI_File_get_info}. */
  public Info getInfo() throws MPIException {
    return new Info(core.info());
  }

  /** {@code MPI_File_set_view}. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    long start = disp == MPI.DISPLACEMENT_CURRENT ? MpiFile.DISPLACEMENT_CURRENT : disp;
    guard.run(() -> core.setView(start, etype.core(), filetype.core(), representation(datarep)));
    view = new FileView(core.view().displacement(), etype, filetype, datarep);
  }

  /** {@code MPI_File_set_view}. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    setView(disp, etype, filetype, datarep);
    setInfo(info);
  }

  /** {@code MPI_File_get_view}. */
  public FileView getView() {
    return view;
  }

  /** {@code MPI_File_seek}. */
  public void seek(long offset, int whence) throws MPIException {
    guard.run(() -> core.seek(offset, from(whence)));
  }

  /** {@code MPI_File_get_position}. */
  public long getPosition() throws MPIException {
    return guard.get(core::position);
  }

  /** {@code MPI_File_get_byte_offset}. */
  public long getByteOffset(long offset) throws MPIException {
    return guard.get(() -> core.byteOffset(offset));
  }

  /** {@code MPI_File_seek_shared}. */
  public void seekShared(long offset, int whence) throws MPIException {
    guard.run(() -> core.seekShared(offset, from(whence)));
  }

  /** {@code MPI_File_get_position_shared}. */
  public long getPositionShared() throws MPIException {
    return guard.get(core::sharedPosition);
  }

  /** Counts the primitive that the type is made of: {@code MPI_File_get_type_extent}. */
  public int getTypeExtent(Datatype type) throws MPIException {
    return Math.toIntExact(guard.get(() -> core.extent(type.core())) / type.element.bytes);
  }

  /** {@code MPI_File_set_atomicity}. */
  public void setAtomicity(boolean atomicity) throws MPIException {
    guard.run(() -> core.setAtomic(atomicity));
  }

  /** {@code MPI_File_get_atomicity}. */
  public boolean getAtomicity() throws MPIException {
    return core.isAtomic();
  }

  /** {@code MPI_File_sync}. */
  public void sync() throws MPIException {
    guard.run(core::sync);
  }

  /** {@code MPI_File_set_errhandler}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    guard.handler = Objects.requireNonNull(errhandler);
  }

  /** {@code MPI_File_get_errhandler}. */
  public Errhandler getErrhandler() throws MPIException {
    return guard.handler;
  }

  /** {@code MPI_File_call_errhandler}. */
  public void callErrhandler(int errorCode) throws MPIException {
    guard.call(errorCode);
  }

  private static Guard throwing() {
    return new Guard(MPI.ERRORS_RETURN);
  }

  private static MpiFile.Mode[] modes(int amode) {
    if (amode >>> MODES.size() != 0) {
      throw new MpiException(ErrorClass.AMODE, amode + " is not made of the MODE constants");
    }
    return IntStream.range(0, MODES.size())
        .filter(bit -> (amode >> bit & 1) != 0)
        .mapToObj(MODES::get)
        .toArray(MpiFile.Mode[]::new);
  }

  private static MpiFile.From from(int whence) {
    return switch (whence) {
      case MPI.SEEK_SET -> MpiFile.From.START;
      case MPI.SEEK_CUR -> MpiFile.From.CURRENT;
      case MPI.SEEK_END -> MpiFile.From.END;
      default -> throw new MpiException(ErrorClass.ARG, whence + " is not a SEEK constant");
    };
  }

  private static DataRepresentation representation(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "native", "internal" -> DataRepresentation.NATIVE;
      case "external32" -> DataRepresentation.EXTERNAL32;
      default ->
          throw new MpiException(
              ErrorClass.UNSUPPORTED_DATAREP, name + " is not native, internal or external32");
    };
  }
}
